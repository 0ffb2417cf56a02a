//! The operands that most instructions have, noted by position so that each is made only once, in its field.

use super::matched::{BLANK_ADDRESS, put};
use crate::{Address, Expr, Integer, Name, Operand, Radix, Span};

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum PlainOperand {
    Name(Span),
    Integer(PlainInteger),
    Address(PlainAddress),
}

/// An integer without a suffix.
#[derive(Clone, Copy)]
pub(crate) struct PlainInteger {
    pub(crate) magnitude: u64,
    pub(crate) negative: bool,
    pub(crate) radix: Radix,
    pub(crate) span: Span,
}

/// `[base]` or `[base+offset]`, without blanks.
#[derive(Clone, Copy)]
pub(crate) struct PlainAddress {
    pub(crate) base: Span,
    pub(crate) offset: Option<PlainInteger>,
}

impl PlainOperand {
    #[inline(always)]
    pub(crate) fn make(&self, source: &str) -> Operand {
        match self {
            Self::Name(span) => Operand::Name(Name::at(source, *span)),
            Self::Integer(integer) => Operand::Constant(integer.make()),
            Self::Address(address) => {
                let mut made = BLANK_ADDRESS;
                address.fill(&mut made, source);
                made.into()
            }
        }
    }
}

impl PlainInteger {
    #[inline(always)]
    pub(crate) fn make(self) -> Expr {
        let Self { magnitude, negative, radix, span } = self;
        Expr::Integer(Integer { magnitude, negative, unsigned: false, radix, span })
    }
}

impl PlainAddress {
    #[inline(always)]
    pub(super) fn fill(&self, blank: &mut Address, source: &str) {
        put(&mut blank.base, Some(Name::BLANK));
        if let Some(base) = &mut blank.base
            && !base.fill(source, self.base)
        {
            *base = Name::at(source, self.base);
        }
        if let Some(offset) = self.offset {
            put(&mut blank.offset, Some(offset.make()));
        }
        let last = self.offset.map_or(self.base, |offset| offset.span);
        blank.span = Span::of_token(self.base.range().start - 1..last.range().end + 1);
    }
}
