//! One operand of a form: where it lies, and what is said about it.

use super::spec::Spec;
use crate::declaration::table::{Filter, Holds, Piece};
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
        match (self.element, &args.get(usize::from(self.arg))?.operand) {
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
    pub(super) filter: Option<&'static Filter>,
    pub(super) takes_name: bool,
}

impl Place {
    pub(crate) fn has_own_syntax(&self) -> bool {
        self.filter.is_some_and(|filter| filter.own_syntax)
    }

    pub fn field(&self) -> Option<u8> {
        match self.piece.holds {
            Holds::Field(field) => Some(field),
            Holds::Sink | Holds::Integer(_) => None,
        }
    }
}
