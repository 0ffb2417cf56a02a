//! The operands that most instructions have, noted by position so that each is made only once, in its field.

use crate::{Address, Expr, Integer, Name, Operand, Radix, Span};

#[derive(Clone, Copy)]
pub(crate) enum PlainOperand {
    Name(Span),
    Integer(PlainInteger),
    Address(PlainAddress),
}

/// A decimal integer. Its span starts with `-` if it is negative.
#[derive(Clone, Copy)]
pub(crate) struct PlainInteger {
    pub(crate) magnitude: u64,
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
            Self::Integer(integer) => Operand::Constant(integer.make(source)),
            Self::Address(address) => address.boxed(source),
        }
    }
}

impl PlainInteger {
    #[inline(always)]
    pub(crate) fn make(self, source: &str) -> Expr {
        let Self { magnitude, span } = self;
        let negative = source.as_bytes().get(span.range().start) == Some(&b'-');
        Expr::Integer(Integer { magnitude, negative, unsigned: false, radix: Radix::Decimal, span })
    }
}

impl PlainAddress {
    #[inline(always)]
    pub(crate) fn make(&self, source: &str) -> Address {
        let last = self.offset.map_or(self.base, |offset| offset.span);
        Address {
            array: None,
            base: Some(Name::at(source, self.base)),
            offset: self.offset.map(|offset| offset.make(source)),
            unified: false,
            span: Span::of_token(self.base.range().start - 1..last.range().end + 1),
        }
    }

    #[inline(never)]
    fn boxed(&self, source: &str) -> Operand {
        self.make(source).into()
    }
}
