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

/// What [`Match::fill`] replaces.
pub const BLANK: Operand = Operand::Name(Name::BLANK);

/// What [`Match::fill_address`] replaces.
pub const BLANK_ADDRESS: Address =
    Address { array: None, base: None, offset: None, unified: false, span: Span::EMPTY };

// `extern "C"` says that these cannot unwind, so no struct needs code to drop itself half made.
impl Match<'_> {
    #[inline(never)]
    pub extern "C" fn fill(&mut self, blank: &mut Operand, field: u8) {
        if let (Some(PlainOperand::Name(span)), Operand::Name(name)) =
            (self.plain(field), &mut *blank)
            && name.fill(self.source, *span)
        {
            return;
        }
        self.fill_slowly(blank, field);
    }

    #[inline(never)]
    extern "C" fn fill_slowly(&mut self, blank: &mut Operand, field: u8) {
        match self.plain(field) {
            Some(PlainOperand::Integer(integer)) => put(blank, integer.make().into()),
            _ => put(blank, required(self.take(field))),
        }
    }

    #[inline(never)]
    pub extern "C" fn fill_optional(&mut self, none: &mut Option<Operand>, field: u8) {
        if self.position(field) != usize::from(ABSENT) {
            self.fill(none.insert(BLANK), field);
        }
    }

    #[inline(never)]
    pub extern "C" fn fill_address(&mut self, blank: &mut Address, field: u8) {
        match self.plain(field) {
            Some(PlainOperand::Address(address)) => address.fill(blank, self.source),
            _ => *blank = Address::__take_required(self, field),
        }
    }

    /// The operand of a field, if it is present.
    #[inline(never)]
    pub(crate) fn take(&mut self, field: u8) -> Option<Operand> {
        match self.plain(field) {
            Some(plain) => Some(plain.make(self.source)),
            None => self.args.get_mut(self.position(field)).map(Arg::take),
        }
    }
}

/// Replaces a blank, which owns nothing, without the call that would drop it.
#[inline(always)]
pub(super) fn put<T>(blank: &mut T, value: T) {
    std::mem::forget(std::mem::replace(blank, value));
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
