//! Signatures, the directives after them, and the lists that name labels and functions.

use super::checker::Checker;
use super::names::describe;
use super::need::{Need, before, since};
use super::variable::{allocation, refuse};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::{Space, TypeClass};
use crate::kernel::{SMALL_BUFFER, parameter_bytes};
use crate::resolve::{Direction, Names, Signature, SymbolKind};
use crate::span::Spanned;
use crate::tree::{
    CallPrototype, DirectiveKind, Extent, FunctionDirective, Linkage, Parameter, TargetList,
};

impl Checker<'_> {
    pub(super) fn signature(&self, function: Signature<'_>) -> Result<()> {
        let span = function.name.span();
        self.linkage(function.linkage, span)?;
        if function.linkage == Some(Linkage::Extern) && function.has_body {
            return refuse(
                span,
                "an .extern function is defined elsewhere, so it cannot have a body",
            );
        }
        if let Some(attribute) = function.attributes.first() {
            self.require(since(8, 0, 90), ".attribute on a function", attribute.span)?;
        }
        if function.kind != SymbolKind::Kernel {
            return self.callable(function);
        }
        if let Some(first) = function.params.first() {
            self.require(since(1, 4, 10), "a kernel's parameter list", first.span)?;
        }
        function
            .params
            .iter()
            .try_for_each(|parameter| self.parameter(parameter, Direction::Kernel, false))?;
        match parameter_bytes(function.params) {
            bytes if bytes <= SMALL_BUFFER => {}
            ..=32764 => {
                self.require(since(8, 1, 70), "a parameter list of more than 4352 bytes", span)?
            }
            _ if self.is_from_the_future() => {}
            bytes => {
                return refuse(
                    span,
                    format!("the parameters take {bytes} bytes, and a kernel has at most 32764"),
                );
            }
        }
        self.directives(function)
    }

    pub(super) fn call_prototype(&self, prototype: &CallPrototype) -> Result<()> {
        self.require(since(2, 1, 20), ".callprototype", prototype.label.span())?;
        self.callable(Signature::of_prototype(prototype))
    }

    fn callable(&self, signature: Signature<'_>) -> Result<()> {
        for parameter in signature.returns {
            self.parameter(parameter, Direction::Return, false)?;
            if signature.returns.len() > 1 && parameter.storage.space != Space::Reg {
                return refuse(parameter.span, "several return parameters must all be in .reg");
            }
        }
        for (number, parameter) in (1..).zip(signature.params) {
            self.parameter(parameter, Direction::Input, number == signature.params.len())?;
        }
        self.directives(signature)
    }

    fn parameter(
        &self,
        parameter: &Parameter,
        direction: Direction,
        may_be_unsized: bool,
    ) -> Result<()> {
        let Parameter { storage, span, .. } = parameter;
        let (span, in_kernel) = (*span, direction == Direction::Kernel);
        self.storage(storage)?;
        match storage.space {
            Space::Param if in_kernel => {}
            _ if in_kernel => return refuse(span, "a kernel's parameter must be in .param"),
            Space::Param => {
                self.require(since(2, 0, 20), "a function's parameter in .param", span)?
            }
            Space::Reg => {}
            _ => return refuse(span, "a function's parameter must be in .param or .reg"),
        }
        allocation(storage, parameter.dimension.is_some(), span)?;
        if parameter.pointer.is_some() {
            self.require(since(2, 2, 10), ".ptr", span)?;
        }
        if !in_kernel && (parameter.pointer.is_some() || storage.ty.class() == TypeClass::Opaque) {
            return refuse(span, "only a kernel's parameter can have .ptr or an opaque type");
        }
        if !in_kernel && storage.align() > Some(128) {
            return refuse(span, "a function's parameter is aligned to at most 128 bytes");
        }
        match Extent::of_parameter(parameter).is_unsized() {
            true if may_be_unsized => {
                self.require(since(6, 0, 30), "an array parameter without a size", span)
            }
            true => refuse(
                span,
                "only the last input parameter of a .func may be an array without a size",
            ),
            false => Ok(()),
        }
    }

    fn directives(&self, signature: Signature<'_>) -> Result<()> {
        let words: Vec<&str> =
            signature.directives.iter().fold(Vec::new(), |mut words, directive| {
                words.extend(Some(directive.kind.word()).filter(|word| !words.contains(word)));
                words
            });
        for FunctionDirective { kind, span } in signature.directives {
            use DirectiveKind::*;
            let word = kind.word();
            let fault = |fault: &str| {
                Err(Diagnostic::error(Code::BadDirective, *span, format!("{word} {fault}")))
            };
            self.require(need(kind), word, *span)?;
            match kind {
                MaxNReg(0) | MinNCtaPerSm(0) => return fault("must be at least 1"),
                MaxNTid(sizes) | ReqNTid(sizes) if sizes.contains(&0) => {
                    return fault("must be at least 1");
                }
                ReqNTid(_) if words.contains(&".maxntid") => {
                    return fault("cannot be combined with .maxntid");
                }
                MaxClusterRank(_) if words.contains(&".reqnctapercluster") => {
                    return fault("cannot be combined with .reqnctapercluster");
                }
                BlocksAreClusters
                    if !(words.contains(&".reqntid") && words.contains(&".reqnctapercluster")) =>
                {
                    return fault("needs .reqntid and .reqnctapercluster");
                }
                NoReturn if !signature.returns.is_empty() => {
                    return fault("cannot be combined with a return parameter");
                }
                MaxNCtaPerSm(_) => self.require(before(2, 1), word, *span)?,
                Pragma(strings) => self.pragma(strings, *span)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn target_list(
        &self,
        list: &TargetList,
        names: Names<'_>,
        of_labels: bool,
    ) -> Result<()> {
        let (word, wanted) =
            if of_labels { (".branchtargets", "labels") } else { (".calltargets", "functions") };
        self.require(since(2, 1, 20), word, list.label.span())?;
        for target in &list.targets {
            let check = |name: &str| {
                let symbol =
                    names.lookup(name).ok_or_else(|| self.undeclared(name, target.span, names))?;
                match symbol.kind() {
                    SymbolKind::Label if of_labels => Ok(()),
                    SymbolKind::Function | SymbolKind::Kernel if !of_labels => Ok(()),
                    _ => {
                        refuse(target.span, format!("{word} lists {wanted}; {}", describe(symbol)))
                    }
                }
            };
            // A huge range ends at its first name that is missing.
            match target.count {
                Some(count) => (0..count)
                    .try_for_each(|number| check(&format!("{}{number}", target.name.as_str())))?,
                None => check(&target.name)?,
            }
        }
        Ok(())
    }
}

fn need(kind: &DirectiveKind) -> Need {
    use DirectiveKind::*;
    match kind {
        MaxNReg(_) | MaxNTid(_) | MaxNCtaPerSm(_) => since(1, 3, 10),
        MinNCtaPerSm(_) | Pragma(_) => since(2, 0, 10),
        ReqNTid(_) => since(2, 1, 10),
        NoReturn => since(6, 4, 30),
        ReqNCtaPerCluster(_) | ExplicitCluster | MaxClusterRank(_) => since(7, 8, 90),
        LocalMaxNReg(_) => since(8, 8, 10),
        AbiPreserve(_) | AbiPreserveControl(_) => since(9, 0, 80),
        BlocksAreClusters => since(9, 0, 90),
        Language(_) => since(9, 3, 10),
        MinPerCtaMemory(_) => since(9, 4, 80),
    }
}
