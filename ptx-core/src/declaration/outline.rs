//! A summary of an instruction's operands in one word, which settles most instructions at once.

use super::table::{Holds, Shape};
use super::{Arg, Place, Punctuation};
use crate::isa::special;
use crate::{Expr, Operand};

/// Four bits for each operand, the last one lowest.
///
/// In an instruction's outline, one bit says which common kind the operand is. In a form's, the bits
/// say which kinds fit whatever their value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outline(u64);

impl Outline {
    /// A name that is not spelled like a special register.
    const NAME: u64 = 1;
    const INTEGER: u64 = 2;
    /// `[name]` or `[name+offset]`.
    const ADDRESS: u64 = 4;
    /// Anything else, which no form's outline has.
    const OTHER: u64 = 8;
    const MOST_OPERANDS: usize = 16;

    #[inline]
    pub(crate) fn of_args(args: &[Arg]) -> Self {
        let kind = |arg: &Arg| match &arg.operand {
            _ if arg.punctuation != Punctuation::Comma => Self::OTHER,
            Operand::Name(name) if !special::may_be_named(name) => Self::NAME,
            Operand::Constant(Expr::Integer(_)) => Self::INTEGER,
            Operand::Address(address) if address.base.is_some() && !address.unified => Self::ADDRESS,
            _ => Self::OTHER,
        };
        Self(args.iter().fold(0, |outline, arg| outline << 4 | kind(arg)))
    }

    pub(super) fn of_places(places: &[Place]) -> Self {
        let is_plain = |place: &Place| {
            let is_field = matches!(place.piece.holds, Holds::Field(_)) && place.filter.is_none();
            is_field && place.punctuation == Punctuation::Comma && place.position.element.is_none()
        };
        if places.len() > Self::MOST_OPERANDS || !places.iter().all(is_plain) {
            return Self::default();
        }
        let kinds = |place: &Place| {
            let takes_integer = place.spec.ranges.is_empty() && place.fit(&0.into(), true).is_ok();
            match place.piece.shape {
                Shape::Address => Self::ADDRESS,
                _ => u64::from(place.takes_name) * Self::NAME + u64::from(takes_integer) * Self::INTEGER,
            }
        };
        Self(places.iter().fold(0, |outline, place| outline << 4 | kinds(place)))
    }

    /// Whether this many operands with this outline surely fit. If not, they still may.
    #[inline]
    pub(super) fn admits(self, args: Self) -> bool {
        args.0 & !self.0 == 0
    }
}
