//! Signatures, and the directives after them.

use rustc_hash::FxHashSet;

use super::pragma::Reach;
use super::variable::{passed_alignment, refuse};
use crate::check::checker::{Checker, FunctionState};
use crate::declaration::directives::table::Standing;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::gate::since;
use crate::isa::{Space, TypeClass};
use crate::kernel::{SMALL_BUFFER, parameter_bytes};
use crate::resolve::{Names, Signature, SymbolKind};
use crate::text::Spanned;
use crate::tree::{CallPrototype, DirectiveKind, Extent, FunctionDirective, Linkage, Parameter};

/// The most registers that a function can preserve, beside those that its return address needs.
const MOST_PRESERVED: u32 = 239;
const MOST_PRESERVED_CONTROL: u32 = 11;

impl<'m> Checker<'m> {
    /// Starts on a function at module scope.
    pub(crate) fn enter(&mut self, function: Signature<'m>, names: Names<'_>) -> Result<()> {
        *self.body.get_mut() =
            FunctionState { function: Some(function), ..FunctionState::default() };
        self.signature(function)?;
        let place =
            if function.kind == SymbolKind::Kernel { Standing::Kernel } else { Standing::Func };
        function.directives.iter().try_for_each(|directive| match &directive.kind {
            DirectiveKind::Vendor(directive) => self.vendor_directive(directive, place, names),
            _ => Ok(()),
        })
    }

    pub(crate) fn signature(&self, function: Signature<'_>) -> Result<()> {
        let span = function.name.span();
        self.linkage(function.linkage, span)?;
        if function.linkage == Some(Linkage::Extern) && function.has_body {
            let message = "an .extern function is defined elsewhere, so it cannot have a body";
            return refuse(span, message);
        }
        if let Some(attribute) = function.attributes.first() {
            self.require(since!(8, 0, "sm_90"), ".attribute on a function", attribute.span)?;
        }
        if function.kind != SymbolKind::Kernel {
            return self.callable(function);
        }
        if let Some(first) = function.params.first() {
            self.require(since!(1, 4), "a kernel's parameter list", first.span)?;
        }
        function.params.iter().try_for_each(|each| self.parameter(each, function, false))?;
        match parameter_bytes(function.params) {
            bytes if bytes <= SMALL_BUFFER || !function.has_body => {}
            ..=32764 => {
                let feature = "a parameter list of more than 4352 bytes";
                self.require(since!(8, 1, "sm_70"), feature, span)?
            }
            _ if self.is_from_the_future() => {}
            bytes => {
                let message =
                    format!("the parameters take {bytes} bytes, and a kernel has at most 32764");
                return refuse(span, message);
            }
        }
        self.directives(function)
    }

    pub(crate) fn call_prototype(&self, prototype: &CallPrototype) -> Result<()> {
        self.directive(".callprototype", prototype.label.span())?;
        self.callable(Signature::of_prototype(prototype))
    }

    fn callable(&self, signature: Signature<'_>) -> Result<()> {
        for parameter in signature.returns {
            self.parameter(parameter, signature, false)?;
            if signature.returns.len() > 1 && parameter.storage.space.like() != Space::Reg {
                return refuse(parameter.span, "several return parameters must all be in .reg");
            }
        }
        for (number, parameter) in (1..).zip(signature.params) {
            self.parameter(parameter, signature, number == signature.params.len())?;
        }
        self.directives(signature)
    }

    fn parameter(
        &self,
        parameter: &Parameter,
        owner: Signature<'_>,
        may_be_unsized: bool,
    ) -> Result<()> {
        let Parameter { storage, span, .. } = parameter;
        let (span, in_kernel) = (*span, owner.kind == SymbolKind::Kernel);
        self.storage(storage)?;
        match storage.space.like() {
            Space::Param if in_kernel => {}
            _ if in_kernel => return refuse(span, "a kernel's parameter must be in .param"),
            Space::Param => {
                self.require(since!(2, 0, "sm_20"), "a function's parameter in .param", span)?
            }
            Space::Reg => {}
            _ => return refuse(span, "a function's parameter must be in .param or .reg"),
        }
        self.kernel_attributes(parameter, owner)?;
        // A prototype allocates nothing, so ptxas asks little more of it.
        if owner.has_body {
            let is_array = parameter.dimension.is_some();
            self.allocation(storage, is_array, span)?;
            if !in_kernel && !is_array && storage.ty.like().class() == TypeClass::Opaque {
                return refuse(span, "only a kernel's parameter can have an opaque type");
            }
            if !in_kernel {
                passed_alignment(storage)?;
            }
        }
        if !Extent::of_parameter(parameter).is_unsized() {
            return Ok(());
        }
        if !may_be_unsized {
            let message = "only the last input parameter of a .func may be an array without a size";
            return refuse(span, message);
        }
        self.require(since!(6, 0, "sm_30"), "an array parameter without a size", span)
    }

    /// ptxas takes them wherever it is inside a kernel, and so in a kernel's call prototypes too.
    fn kernel_attributes(&self, parameter: &Parameter, owner: Signature<'_>) -> Result<()> {
        let is_allowed = owner.kind == SymbolKind::Kernel
            || (owner.kind == SymbolKind::CallPrototype && self.body.borrow().is_kernel());
        let written = [
            (".hidden", parameter.hidden),
            (".ptr", parameter.pointer.is_some()),
            (".align after its type", parameter.pointee_align.is_some()),
        ];
        for (word, _) in written.into_iter().filter(|(_, is_written)| *is_written) {
            if !is_allowed {
                let message = format!("only a kernel's parameter can have {word}");
                return refuse(parameter.span, message);
            }
            self.directive(word, parameter.span)?;
        }
        Ok(())
    }

    fn directives(&self, signature: Signature<'_>) -> Result<()> {
        let words: FxHashSet<_> =
            signature.directives.iter().map(|each| each.kind.word()).collect();
        let cluster = signature.directives.iter().rev().find_map(|each| match &each.kind {
            DirectiveKind::ReqNCtaPerCluster(sizes) => sizes.first(),
            _ => None,
        });
        let has_cluster = cluster.is_some_and(|size| *size > 0);
        for FunctionDirective { kind, span } in signature.directives {
            use DirectiveKind::*;
            let word = kind.word();
            self.directive(word, *span)?;
            let fault = match kind {
                MaxNReg(0) | MinNCtaPerSm(0) => "must be at least 1",
                MaxNTid(sizes) | ReqNTid(sizes) if sizes.contains(&0) => "must be at least 1",
                ReqNTid(_) if words.contains(".maxntid") => "cannot be combined with .maxntid",
                MaxClusterRank(_) if words.contains(".reqnctapercluster") => {
                    "cannot be combined with .reqnctapercluster"
                }
                BlocksAreClusters if !(words.contains(".reqntid") && has_cluster) => {
                    "needs .reqntid and .reqnctapercluster"
                }
                NoReturn if !signature.returns.is_empty() => {
                    "cannot be combined with a return parameter"
                }
                AbiPreserve(count) if *count > MOST_PRESERVED => {
                    &format!("is at most {MOST_PRESERVED}")
                }
                AbiPreserveControl(count) if *count > MOST_PRESERVED_CONTROL => {
                    &format!("is at most {MOST_PRESERVED_CONTROL}")
                }
                Pragma(strings) => {
                    self.pragma(strings, *span, Reach::Signature)?;
                    continue;
                }
                _ => continue,
            };
            return Err(Diagnostic::error(Code::BadDirective, *span, format!("{word} {fault}")));
        }
        Ok(())
    }
}
