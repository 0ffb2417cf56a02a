//! One operand of a form: where it lies, and what is said about it.

use super::spec::Spec;
use crate::declaration::table::{Declaration, Filter, Holds, OperandField, Piece};
use crate::declaration::{Arg, Punctuation};
use crate::tree::Operand;

/// Where an operand lies among the `Arg`s.
#[derive(Clone, Copy)]
pub struct Position {
    pub arg: u8,
    /// For an element of `{a, b}`: its index, and the number of elements.
    pub element: Option<(u8, u8)>,
}

impl Position {
    pub(crate) fn find(self, args: &[Arg]) -> Option<&Operand> {
        self.within(&args.get(usize::from(self.arg))?.operand)
    }

    /// The operand, given its whole `Arg`.
    #[inline]
    pub(super) fn within(self, whole: &Operand) -> Option<&Operand> {
        match (self.element, whole) {
            (None, operand) => Some(operand),
            (Some((index, count)), Operand::Vector(vector))
                if vector.elements.len() == usize::from(count) =>
            {
                vector.elements.get(usize::from(index))
            }
            _ => None,
        }
    }
}

/// One operand of a form.
pub struct Place {
    pub piece: &'static Piece,
    pub position: Position,
    /// That of its `Arg`.
    pub punctuation: Punctuation,
    pub spec: Spec,
    pub(crate) filter: Option<&'static Filter>,
    pub(super) takes_name: bool,
}

impl Place {
    pub(crate) fn has_own_syntax(&self) -> bool {
        self.filter.is_some_and(|filter| filter.own_syntax)
    }

    /// What the declaration says of the field that holds the operand.
    pub(crate) fn declared(&self, declaration: &Declaration) -> Option<&'static OperandField> {
        Some(&declaration.operands[usize::from(self.field()?)])
    }

    pub fn field(&self) -> Option<u8> {
        match self.piece.holds {
            Holds::Field(field) => Some(field),
            Holds::Sink | Holds::Integer(_) => None,
        }
    }
}
