//! What a generated struct takes its fields from.

use super::Arg;
use super::plain::PlainOperand;
use super::table::{MAX_FIELDS, Values};
use crate::{Address, Name, Operand, OperandType, Span};

/// For each operand field, the index of its operand. An absent one has `ABSENT`.
pub type Sources = [u8; MAX_FIELDS];

const ABSENT: u8 = u8::MAX;

pub(crate) const NO_SOURCES: Sources = [ABSENT; MAX_FIELDS];

/// A statement that matched a form, for a struct to take its fields from.
pub struct Match<'a> {
    pub(crate) head: &'a str,
    pub(crate) values: &'a Values,
    pub(crate) sources: &'a Sources,
    /// Taking an operand leaves a sink.
    pub(crate) args: &'a mut [Arg],
    /// The operands of a plain instruction, which has no `args`, and the text that they stand in.
    pub(crate) plain: &'a [PlainOperand],
    pub(crate) source: &'a str,
    pub(crate) span: Span,
}

impl<'a> Match<'a> {
    #[inline]
    pub(crate) fn new(
        values: &'a Values,
        sources: &'a Sources,
        args: &'a mut [Arg],
        span: Span,
    ) -> Self {
        Self { head: "", values, sources, args, plain: &[], source: "", span }
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The index of a modifier's word, or an index past the end if it is absent.
    #[inline]
    pub fn word(&self, field: u8) -> usize {
        usize::from(self.values[usize::from(field) % MAX_FIELDS]).wrapping_sub(1)
    }

    #[inline]
    pub fn flag(&self, field: u8) -> bool {
        self.word(field) == 0
    }

    #[inline]
    fn position(&self, field: u8) -> usize {
        usize::from(self.sources[usize::from(field) % MAX_FIELDS])
    }

    #[inline]
    fn plain(&self, field: u8) -> Option<&'a PlainOperand> {
        self.plain.get(self.position(field))
    }
}

// `extern "C"` says that these cannot unwind, so no struct needs code to drop the fields that it has so far.
#[allow(improper_ctypes_definitions)]
impl Match<'_> {
    #[inline(never)]
    pub(crate) extern "C" fn optional(&mut self, field: u8) -> Option<Operand> {
        if self.position(field) == usize::from(ABSENT) { None } else { Some(self.operand(field)) }
    }

    #[inline(never)]
    pub(crate) extern "C" fn operand(&mut self, field: u8) -> Operand {
        match self.plain(field) {
            Some(PlainOperand::Name(span)) => match Name::short_at(self.source, *span) {
                Some(name) => Operand::Name(name),
                None => self.any_operand(field),
            },
            Some(PlainOperand::Integer(integer)) => Operand::Constant(integer.make(self.source)),
            _ => self.any_operand(field),
        }
    }

    #[inline(never)]
    extern "C" fn any_operand(&mut self, field: u8) -> Operand {
        match self.plain(field) {
            Some(plain) => plain.make(self.source),
            None => required(self.args.get_mut(self.position(field))).take(),
        }
    }

    /// Passing through an `Operand` would cost a box.
    #[inline(never)]
    pub(crate) extern "C" fn address(&mut self, field: u8) -> Address {
        match self.plain(field) {
            Some(PlainOperand::Address(address)) => address.make(self.source),
            _ => required(Address::from_operand(self.any_operand(field))),
        }
    }
}

/// The value of a field that every line has.
#[inline]
pub fn required<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| absent())
}

#[cold]
fn absent() -> ! {
    unreachable!("the matcher accepted a statement that a field cannot hold")
}
