//! Integer literals, as they were written.

use std::fmt;
use std::hash::{Hash, Hasher};

use ptx_macros::node;

use crate::text::{Span, Spanned};

/// An integer literal, with the minus sign that stands directly before it.
///
/// ```
/// use ptx_instructions::{Integer, tree::Radix};
///
/// assert_eq!("-0x10".parse::<Integer>()?.value(), -16);
/// assert_eq!(Integer::from(255).with_radix(Radix::Hexadecimal).to_string(), "0xFF");
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Literal", into = "Literal"))]
pub struct Integer(Size);

/// Nearly all literals have 32 bits. Boxing the others makes every operand a quarter smaller.
#[derive(Clone)]
enum Size {
    Small(Literal<u32>),
    Large(Box<Literal>),
}

/// The parts of an [`Integer`].
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Integer"))]
pub(crate) struct Literal<M = u64> {
    pub(crate) magnitude: M,
    pub(crate) negative: bool,
    pub(crate) unsigned: bool,
    pub(crate) radix: Radix,
    pub(crate) span: Span,
}

/// How the digits of an integer are written.
#[node(Copy)]
pub enum Radix {
    /// `0b101`.
    Binary,
    /// `017`.
    Octal,
    /// `15`.
    Decimal,
    /// `0xF`.
    Hexadecimal,
}

impl Integer {
    /// The value, wrapped to 64 signed bits.
    #[inline]
    pub fn value(&self) -> i64 {
        let value = self.magnitude().cast_signed();
        if self.is_negative() { value.wrapping_neg() } else { value }
    }

    /// The value of the digits, modulo 2<sup>64</sup> as in ptxas.
    #[inline]
    pub fn magnitude(&self) -> u64 {
        self.literal().magnitude
    }

    /// Whether it has a minus sign.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.literal().negative
    }

    /// Whether it has the suffix `U`.
    pub fn is_unsigned(&self) -> bool {
        self.literal().unsigned
    }

    /// The radix that it is written in.
    pub fn radix(&self) -> Radix {
        self.literal().radix
    }

    /// Other digits, with the same sign, suffix, radix and span.
    #[must_use]
    pub fn with_magnitude(self, magnitude: u64) -> Self {
        self.literal().with_magnitude(magnitude).into()
    }

    /// The same number, written in this radix.
    #[must_use]
    pub fn with_radix(self, radix: Radix) -> Self {
        Literal { radix, ..self.literal() }.into()
    }

    #[inline]
    pub(crate) fn literal(&self) -> Literal {
        match &self.0 {
            Size::Small(small) => small.with_magnitude(small.magnitude.into()),
            Size::Large(large) => **large,
        }
    }

    pub(crate) fn span_mut(&mut self) -> &mut Span {
        match &mut self.0 {
            Size::Small(small) => &mut small.span,
            Size::Large(large) => &mut large.span,
        }
    }

    /// All but the span.
    fn spelling(&self) -> (u64, bool, bool, Radix) {
        let Literal { magnitude, negative, unsigned, radix, .. } = self.literal();
        (magnitude, negative, unsigned, radix)
    }
}

impl Literal {
    pub(crate) fn decimal(magnitude: u64, span: Span) -> Self {
        Self { magnitude, negative: false, unsigned: false, radix: Radix::Decimal, span }
    }
}

impl<M> Literal<M> {
    fn with_magnitude<N>(self, magnitude: N) -> Literal<N> {
        let Self { negative, unsigned, radix, span, .. } = self;
        Literal { magnitude, negative, unsigned, radix, span }
    }
}

impl From<Literal> for Integer {
    #[inline]
    fn from(literal: Literal) -> Self {
        Self(match literal.magnitude.try_into() {
            Ok(magnitude) => Size::Small(literal.with_magnitude(magnitude)),
            Err(_) => Size::Large(Box::new(literal)),
        })
    }
}

impl From<Integer> for Literal {
    fn from(integer: Integer) -> Self {
        integer.literal()
    }
}

macro_rules! integer_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Integer {
            #[inline]
            fn from(value: $source) -> Self {
                let value = i128::from(value);
                let digits = Literal::decimal(value.unsigned_abs() as u64, Span::default());
                Literal { negative: value < 0, ..digits }.into()
            }
        }
    )*};
}

integer_from!(i32, u32, i64, u64);

impl Spanned for Integer {
    fn span(&self) -> Span {
        self.literal().span
    }
}

impl PartialEq for Integer {
    fn eq(&self, other: &Self) -> bool {
        self.spelling() == other.spelling()
    }
}

impl Eq for Integer {}

impl Hash for Integer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelling().hash(state);
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Integer({self})")
    }
}
