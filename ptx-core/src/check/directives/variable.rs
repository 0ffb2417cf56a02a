//! Declarations of registers and variables.

use std::ptr::from_ref;

use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::gate::{since, until};
use crate::isa::{Modifier, Space, Type, TypeClass, Version};
use crate::resolve::{Names, Symbol};
use crate::text::{Span, Spanned};
use crate::tree::{Extent, Linkage, Storage, Variable, VariableDeclaration};

pub(crate) fn refuse(span: Span, message: impl Into<String>) -> Result<()> {
    Err(Diagnostic::error(Code::BadDeclaration, span, message))
}

impl Checker<'_> {
    pub(crate) fn variables(
        &self,
        declaration: &VariableDeclaration,
        names: Names<'_>,
        top_level: bool,
    ) -> Result<()> {
        let VariableDeclaration { linkage, storage, variables, span } = declaration;
        self.storage(storage)?;
        self.linkage(*linkage, *span)?;
        let space = storage.space.like();
        match space {
            Space::Param if top_level => {
                return refuse(storage.span, "a .param cannot stand at module scope");
            }
            Space::Param if !self.version.is_some_and(Version::declares_parameters_in_body) => {
                self.require(since!(2, 0), "a .param in a body", storage.span)?;
                passed_alignment(storage)?;
            }
            Space::Param if !self.body.borrow().is_kernel() => {
                return refuse(storage.span, "before ISA 1.4 only a kernel has .param variables");
            }
            // Without the ABI, which older modules do not use, ptxas takes these.
            Space::Reg | Space::Local if top_level && self.version >= Some(Version::new(3, 0)) => {
                let message = format!("a {} variable cannot stand at module scope", space.word());
                return refuse(storage.span, message);
            }
            Space::Tex => {
                self.directive(".tex", storage.span)?;
                if !top_level || !matches!(storage.ty.like(), Type::U32 | Type::U64) {
                    let message = "a .tex variable is a .u32 or a .u64 at module scope";
                    return refuse(storage.span, message);
                }
                let has_array = variables.iter().any(|each| !each.dimensions.is_empty());
                if has_array || storage.vector.is_some() {
                    return refuse(storage.span, "a .tex variable cannot be an array or a vector");
                }
            }
            _ => {}
        }
        if *linkage == Some(Linkage::Common) && space != Space::Global {
            return refuse(storage.span, "a .common variable must be in .global");
        }
        // To ptxas an array of an opaque type is not itself opaque.
        let has_scalar = variables.iter().any(|each| each.dimensions.is_empty());
        if storage.ty.like().class() == TypeClass::Opaque && has_scalar {
            let ty = storage.ty.word();
            if !(top_level && space == Space::Global) {
                let message =
                    format!("a {ty} must be a .global at module scope, or a kernel parameter");
                return refuse(storage.span, message);
            }
            if *linkage == Some(Linkage::Common) {
                return refuse(storage.span, format!("a {ty} cannot be .common"));
            }
        }
        variables.iter().try_for_each(|variable| self.variable(declaration, variable, names))
    }

    fn variable(
        &self,
        declaration: &VariableDeclaration,
        variable: &Variable,
        names: Names<'_>,
    ) -> Result<()> {
        let VariableDeclaration { linkage, storage, .. } = declaration;
        let (name, span) = (|| clipped(&variable.name), variable.name.span());
        let is_extern = *linkage == Some(Linkage::Extern);
        let is_unsized = Extent::of_variable(storage, variable).is_unsized();
        self.allocation(storage, !variable.dimensions.is_empty(), span)?;
        if variable.dimensions.iter().skip(1).any(|each| each.length().unwrap_or(0) == 0) {
            return refuse(span, format!("only the first dimension of {} may lack a size", name()));
        }
        if !is_extern && is_unsized {
            let message = format!("the array {} needs a size, initial values or .extern", name());
            return refuse(span, message);
        }
        if storage.bank > Some(0) {
            self.require(since!(1, 5), "a constant bank", storage.span)?;
            if !is_extern || !is_unsized {
                return refuse(span, "the banks from 1 on hold only .extern arrays without a size");
            }
        }
        let Some(initializer) = variable.initializer.as_deref() else { return Ok(()) };
        let fault = |message: String| {
            Err(Diagnostic::error(Code::BadInitializer, initializer.span(), message))
        };
        if is_extern {
            return fault(format!("{} is .extern, so it cannot have an initial value", name()));
        }
        if !matches!(storage.space.like(), Space::Global | Space::Const) {
            return fault(format!("a {} variable cannot have an initial value", storage.space));
        }
        self.initializer(initializer, storage, &variable.dimensions, names)?;
        for name in initializer.names() {
            let declared = names.lookup(&name).filter(|symbol| names.is_declared_here(*symbol));
            let declared = declared.and_then(Symbol::variable);
            if declared.is_some_and(|(_, other)| from_ref(other) > from_ref(variable)) {
                let message = format!("{} is used before its declaration", clipped(&name));
                return Err(Diagnostic::error(Code::Undeclared, name.span(), message));
            }
        }
        Ok(())
    }

    /// The rules of a type and its alignment, which hold even in a prototype.
    pub(crate) fn storage(&self, storage: &Storage) -> Result<()> {
        self.vendor_words(storage)?;
        let (ty, vector, span) = (storage.ty.like(), storage.vector, storage.span);
        match ty.class() {
            TypeClass::Predicate | TypeClass::Opaque if vector.is_some() => {
                return refuse(span, format!("there is no vector of {}", ty.word()));
            }
            TypeClass::Opaque => self.require(since!(1, 5), ty.word(), span)?,
            TypeClass::Alternate => {
                let (ty, bits) = (ty.word(), ty.bits());
                let message = format!("{ty} is a type of instructions only; declare a .b{bits}");
                return refuse(span, message);
            }
            _ if ty == Type::F16x2 => {
                self.require(since!(4, 2, "sm_53"), "the type .f16x2", span)?
            }
            _ => {}
        }
        if vector.is_some_and(|vector| vector.elements() * ty.bits() > 128) {
            return refuse(span, "a vector holds at most 128 bits");
        }
        if storage.align().is_some_and(|bytes| !bytes.is_power_of_two()) {
            return refuse(span, "an alignment must be a power of two");
        }
        if storage.bank.is_some() {
            let help =
                "write .const without a bank, or pass the buffer as a .param with .ptr .const";
            self.require(until!(2, 2), "a constant bank", span)
                .map_err(|error| error.with_help(help))?;
        }
        storage.attributes().try_for_each(|each| self.directive(each.kind.word(), each.span))
    }

    /// Whether the state space can hold something of this type and shape.
    pub(crate) fn allocation(&self, storage: &Storage, is_array: bool, span: Span) -> Result<()> {
        let (space, ty, vector) = (storage.space.like(), storage.ty.like(), storage.vector);
        if let Some(attribute) = storage.attributes().next().filter(|_| space != Space::Global) {
            let message = format!("only a .global variable can be {}", attribute.kind.word());
            return refuse(attribute.span, message);
        }
        match (space, ty) {
            (Space::Reg, _) if is_array => refuse(span, "a register cannot be an array"),
            (_, Type::B128) => self.require(since!(8, 3, "sm_70"), "the type .b128", storage.span),
            (_, Type::Pred) if space != Space::Reg => {
                refuse(storage.span, "a .pred must be a scalar in .reg")
            }
            _ if is_array => Ok(()),
            (Space::Param, _) if vector.is_some() || ty == Type::F16x2 => {
                refuse(span, "a .param cannot be a vector or a .f16x2; use an array or a .bN type")
            }
            (_, Type::Samplerref) if !self.independent_textures => refuse(
                storage.span,
                "a .samplerref needs the option texmode_independent in .target",
            ),
            _ => Ok(()),
        }
    }

    pub(crate) fn linkage(&self, linkage: Option<Linkage>, span: Span) -> Result<()> {
        linkage.map_or(Ok(()), |linkage| self.directive(linkage.word(), span))
    }
}

/// The limit on what a call passes in `.param`.
pub(crate) fn passed_alignment(storage: &Storage) -> Result<()> {
    if storage.space.like() == Space::Param && storage.align() > Some(128) {
        return refuse(storage.span, "a function's parameter is aligned to at most 128 bytes");
    }
    Ok(())
}
