//! Operands as the byte reader notes them: by position, so that each is made only once, in its field.

use crate::text::Span;
use crate::tree::{Address, Expr, Integer, Literal, Name, Operand};

#[derive(Clone)]
pub(crate) enum PlainOperand {
    Name(Span),
    Integer(Literal),
    Address(PlainAddress),
}

/// `[base]` or `[base+offset]`.
#[derive(Clone)]
pub(crate) struct PlainAddress {
    pub(crate) base: Span,
    pub(crate) offset: Option<Literal>,
    pub(crate) span: Span,
}

impl PlainOperand {
    #[inline]
    pub(crate) fn make(&self, source: &str) -> Operand {
        match self {
            Self::Name(span) => Operand::Name(Name::at(source, *span)),
            Self::Integer(integer) => Integer::from(*integer).into(),
            Self::Address(address) => address.make(source).into(),
        }
    }
}

impl PlainAddress {
    #[inline]
    pub(crate) fn make(&self, source: &str) -> Address {
        Address {
            array: None,
            base: Some(Name::at(source, self.base)),
            offset: self.offset.map(|offset| Expr::Integer(offset.into())),
            unified: false,
            span: self.span,
        }
    }
}
