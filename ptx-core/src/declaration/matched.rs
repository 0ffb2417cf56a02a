//! What a generated struct takes its fields from.

use super::arg::Arg;
use super::fast_operands::PlainOperand;
use super::table::{MAX_FIELDS, Values};
use crate::text::Span;
use crate::tree::{Address, Name, Operand};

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

    fn position(&self, field: u8) -> usize {
        usize::from(self.sources[usize::from(field) % MAX_FIELDS])
    }

    fn plain(&self, field: u8) -> Option<&'a PlainOperand> {
        self.plain.get(self.position(field))
    }

    /// The operand of a field, if it is present.
    pub fn optional(&mut self, field: u8) -> Option<Operand> {
        (self.position(field) != usize::from(ABSENT)).then(|| self.operand(field))
    }

    /// The operand of a field that is present.
    pub fn operand(&mut self, field: u8) -> Operand {
        if let Some(PlainOperand::Name(span)) = self.plain(field)
            && let Some(name) = Name::short_at(self.source, *span)
        {
            return Operand::Name(name);
        }
        self.other_operand(field)
    }

    #[inline(never)]
    fn other_operand(&mut self, field: u8) -> Operand {
        match self.plain(field) {
            Some(plain) => plain.make(self.source),
            None => self.args[self.position(field)].take(),
        }
    }

    /// The same for an address, without the box that an `Operand` keeps it in.
    pub fn address(&mut self, field: u8) -> Address {
        if let Some(PlainOperand::Address(address)) = self.plain(field) {
            return address.make(self.source);
        }
        match self.operand(field) {
            Operand::Address(address) => *address,
            _ => absent(),
        }
    }
}

/// The value of a field that every line has.
pub fn required<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| absent())
}

#[cold]
fn absent() -> ! {
    unreachable!("the matcher accepted a statement that a field cannot hold")
}
