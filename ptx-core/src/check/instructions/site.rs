//! The instruction that is being checked, with all that surrounds it.

use crate::check::checker::Checker;
use crate::declaration::Declared;
use crate::declaration::table::{Meaning, Surroundings};
use crate::diagnostic::Result;
use crate::isa::Type;
use crate::matcher::{Form, Place};
use crate::resolve::{Names, Symbol, SymbolKind};
use crate::text::Span;
use crate::tree::{Name, Operand};

/// The instruction that is being checked.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a, 'm> {
    pub(crate) checker: &'a Checker<'m>,
    pub(crate) names: Names<'m>,
    pub(crate) node: &'a dyn Declared,
    pub(crate) form: &'a Form,
    pub(crate) guarded: bool,
    pub(crate) span: Span,
}

impl<'m> Site<'_, 'm> {
    pub(crate) fn symbol(&self, name: &Name) -> Result<Symbol<'m>> {
        self.checker.symbol(name, self.names)
    }

    /// ``operand `a` of ld``.
    pub(crate) fn label(&self, place: &Place) -> String {
        let label = place.declared(self.form.declaration).map_or("", |field| field.label);
        format!("operand `{label}` of {}", self.form.head())
    }
}

impl Surroundings for Site<'_, '_> {
    /// That of the operand's first name: the base of an address, or the first register of a vector.
    fn meaning(&self, operand: &Operand) -> Meaning {
        let mut first = None;
        operand.each_name(&mut |name| first = first.or(Some(name)));
        let Some(symbol) = first.and_then(|name| self.names.lookup(name)) else {
            return Meaning::Other;
        };
        match (symbol.kind(), symbol.like_type()) {
            (SymbolKind::Register | SymbolKind::SpecialRegister, Some(ty)) => Meaning::Register(ty),
            (_, Some(ty @ (Type::Texref | Type::Samplerref | Type::Surfref))) => {
                Meaning::Opaque(ty)
            }
            (SymbolKind::Variable | SymbolKind::Parameter, _) => Meaning::Variable,
            (SymbolKind::Function, _) => Meaning::Function,
            (SymbolKind::Kernel, _) => Meaning::Kernel,
            _ => Meaning::Other,
        }
    }

    fn is_vector_register(&self, operand: &Operand) -> bool {
        let symbol = operand.as_name().and_then(|name| self.names.lookup(name));
        symbol.is_some_and(|symbol| symbol.entry.lanes > 1)
    }

    fn has_independent_textures(&self) -> bool {
        self.checker.independent_textures
    }
}
