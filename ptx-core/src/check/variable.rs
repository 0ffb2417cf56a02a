//! Declarations of registers and variables.

use super::checker::Checker;
use super::need::{before, since};
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::{Modifier, Space, Type, TypeClass, Version};
use crate::resolve::Names;
use crate::span::{Span, Spanned};
use crate::tree::{
    AttributeKind, Extent, Initializer, Linkage, Storage, Variable, VariableDeclaration,
};

pub(super) fn refuse(span: Span, message: impl Into<String>) -> Result<()> {
    Err(Diagnostic::error(Code::BadDeclaration, span, message))
}

impl Checker<'_> {
    pub(super) fn variables(
        &self,
        declaration: &VariableDeclaration,
        names: Names<'_>,
        top_level: bool,
    ) -> Result<()> {
        let VariableDeclaration { linkage, storage, variables, span } = declaration;
        self.storage(storage)?;
        self.linkage(*linkage, *span)?;
        let space = storage.space;
        match space {
            Space::Param if top_level => {
                return refuse(storage.span, "a .param cannot stand at module scope");
            }
            Space::Param if !self.version.is_some_and(Version::declares_parameters_in_body) => {
                self.require(since(2, 0, 10), "a .param in a body", storage.span)?;
            }
            // Without the ABI, which older modules do not use, ptxas takes these.
            Space::Reg | Space::Local if top_level && self.version >= Some(Version::new(3, 0)) => {
                return refuse(
                    storage.span,
                    format!("a {} variable cannot stand at module scope", space.word()),
                );
            }
            Space::Tex => self.require(before(1, 5), "the state space .tex", storage.span)?,
            _ => {}
        }
        if *linkage == Some(Linkage::Common) && space != Space::Global {
            return refuse(storage.span, "a .common variable must be in .global");
        }
        if storage.ty.class() == TypeClass::Opaque && !(top_level && space == Space::Global) {
            let message = format!(
                "a {} must be a .global at module scope, or a kernel parameter",
                storage.ty.word()
            );
            return refuse(storage.span, message);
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
        allocation(storage, !variable.dimensions.is_empty(), span)?;
        if variable.dimensions.iter().skip(1).any(|dimension| dimension.length().unwrap_or(0) == 0)
        {
            return refuse(span, format!("only the first dimension of {} may lack a size", name()));
        }
        if !is_extern && Extent::of_variable(storage, variable).is_unsized() {
            return refuse(
                span,
                format!("the array {} needs a size, initial values or .extern", name()),
            );
        }
        let Some(initializer) = variable.initializer.as_deref() else { return Ok(()) };
        let fault = |message: String| {
            Err(Diagnostic::error(Code::BadInitializer, initializer.span(), message))
        };
        if is_extern {
            return fault(format!("{} is .extern, so it cannot have an initial value", name()));
        }
        if !matches!(storage.space, Space::Global | Space::Const) {
            return fault(format!(
                "a {} variable cannot have an initial value",
                storage.space.word()
            ));
        }
        match (storage.ty, initializer) {
            (Type::F16 | Type::F16x2, _) => {
                fault(format!("a {} variable cannot have an initial value", storage.ty.word()))
            }
            (_, Initializer::Fields(list)) if storage.ty.class() == TypeClass::Opaque => {
                self.fields(list)
            }
            _ => self.initializer(initializer, storage, &variable.dimensions, names),
        }
    }

    /// The rules that variables and parameters share.
    pub(super) fn storage(&self, storage: &Storage) -> Result<()> {
        let Storage { space, ty, vector, span, .. } = *storage;
        match ty {
            Type::B128 => self.require(since(8, 3, 70), "the type .b128", span)?,
            Type::F16x2 => self.require(since(4, 2, 53), "the type .f16x2", span)?,
            Type::Pred if space != Space::Reg || vector.is_some() => {
                return refuse(span, "a .pred must be a scalar in .reg");
            }
            Type::Samplerref if !self.independent_textures => {
                return refuse(
                    span,
                    "a .samplerref needs the option texmode_independent in .target",
                );
            }
            Type::Texref | Type::Samplerref | Type::Surfref => {
                self.require(since(1, 5, 10), ty.word(), span)?
            }
            _ if ty.class() == TypeClass::Alternate => {
                return refuse(
                    span,
                    format!(
                        "{} is a type of instructions only; declare a .b{}",
                        ty.word(),
                        ty.bits()
                    ),
                );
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
            self.require(before(2, 2), "a constant bank", span)?;
        }
        for attribute in storage.attributes() {
            let (need, word) = match attribute.kind {
                AttributeKind::Managed => (since(4, 0, 30), ".managed"),
                AttributeKind::Unified(..) => (since(8, 0, 90), ".unified"),
            };
            self.require(need, word, attribute.span)?;
            if space != Space::Global {
                return refuse(attribute.span, format!("only a .global variable can be {word}"));
            }
        }
        Ok(())
    }

    pub(super) fn linkage(&self, linkage: Option<Linkage>, span: Span) -> Result<()> {
        match linkage {
            Some(Linkage::Weak) => self.require(since(3, 1, 10), ".weak", span),
            Some(Linkage::Common) => self.require(since(5, 0, 20), ".common", span),
            _ => Ok(()),
        }
    }
}

/// Whether the state space can hold something of this shape.
pub(super) fn allocation(storage: &Storage, is_array: bool, span: Span) -> Result<()> {
    match storage.space {
        Space::Reg if is_array => refuse(span, "a register cannot be an array"),
        Space::Param if !is_array && (storage.vector.is_some() || storage.ty == Type::F16x2) => {
            refuse(span, "a .param cannot be a vector or a .f16x2; use an array or a .bN type")
        }
        _ => Ok(()),
    }
}
