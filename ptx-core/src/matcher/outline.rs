//! A summary of an instruction's operands in one word, which settles most instructions at once.

use super::place::Place;
use crate::declaration::table::{Holds, Shape};
use crate::declaration::{Arg, Punctuation};
use crate::isa::special;
use crate::tree::{Expr, Operand};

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

    pub(crate) fn of(args: &[Arg]) -> Self {
        let mut outline = Self::default();
        args.iter().for_each(|arg| outline.add_arg(arg));
        outline
    }

    #[inline]
    pub(crate) fn add_name(&mut self, name: &[u8]) {
        self.add(if special::may_be_named(name) { Self::OTHER } else { Self::NAME });
    }

    pub(crate) fn add_ordinary_name(&mut self) {
        self.add(Self::NAME);
    }

    pub(crate) fn add_integer(&mut self) {
        self.add(Self::INTEGER);
    }

    pub(crate) fn add_address(&mut self) {
        self.add(Self::ADDRESS);
    }

    fn add_arg(&mut self, arg: &Arg) {
        match &arg.operand {
            _ if arg.punctuation != Punctuation::Comma => self.add(Self::OTHER),
            Operand::Name(name) => self.add_name(name.as_bytes()),
            Operand::Constant(Expr::Integer(_)) => self.add_integer(),
            Operand::Address(address) if address.base.is_some() && !address.unified => {
                self.add_address()
            }
            _ => self.add(Self::OTHER),
        }
    }

    fn add(&mut self, kinds: u64) {
        self.0 = self.0 << 4 | kinds;
    }

    pub(super) fn of_places(places: &[Place]) -> Self {
        let is_plain = |place: &Place| {
            let is_field = matches!(place.piece.holds, Holds::Field(_)) && place.filter.is_none();
            is_field && place.punctuation == Punctuation::Comma && place.position.element.is_none()
        };
        if places.len() > Self::MOST_OPERANDS || !places.iter().all(is_plain) {
            return Self::default();
        }
        let kinds = |place: &Place| match place.piece.shape {
            Shape::Address => Self::ADDRESS,
            _ => {
                u64::from(place.takes_name) * Self::NAME
                    + u64::from(place.takes_any_integer()) * Self::INTEGER
            }
        };
        Self(places.iter().fold(0, |outline, place| outline << 4 | kinds(place)))
    }

    /// Whether operands with this outline surely fit, given that their number is right. If not, they still may.
    pub(super) fn admits(self, args: Self) -> bool {
        args.0 & !self.0 == 0
    }
}
