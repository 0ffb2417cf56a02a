//! Integer and floating-point literals.

use super::Parser;
use crate::diagnostic::{Code, Result, clipped};
use crate::lexer::Kind;
use crate::{Diagnostic, Float, FloatFormat, Integer, Radix};

impl Parser<'_> {
    /// An integer literal without a sign.
    pub(super) fn integer(&mut self, expected: &str) -> Result<Integer> {
        if self.kind != Kind::Integer {
            return Err(self.unexpected(expected));
        }
        let text = self.text().as_bytes();
        let unsigned = text.ends_with(b"U");
        let (radix, base, digits) = match &text[..text.len() - usize::from(unsigned)] {
            [b'0', b'x' | b'X', digits @ ..] => (Radix::Hexadecimal, 16, digits),
            [b'0', b'b' | b'B', digits @ ..] => (Radix::Binary, 2, digits),
            [b'0', digits @ ..] if !digits.is_empty() => (Radix::Octal, 8, digits),
            digits => (Radix::Decimal, 10, digits),
        };
        let mut magnitude: u64 = 0;
        for &digit in digits {
            let Some(value) = char::from(digit).to_digit(base) else {
                return Err(self.bad_number("starts with 0, so it is octal and cannot hold 8 or 9"));
            };
            // ptxas sees an overflow only when a digit follows a value with its top bit set.
            if magnitude.cast_signed() < 0 {
                return Err(self.bad_number("does not fit in 64 bits"));
            }
            magnitude = magnitude.wrapping_mul(base.into()).wrapping_add(value.into());
        }
        let span = self.bump();
        Ok(Integer { magnitude, negative: false, unsigned, radix, span })
    }

    /// The current token, which is a float of one of the three formats.
    pub(super) fn float(&mut self) -> Result<Float> {
        let text = self.text();
        let hexadecimal = || u64::from_str_radix(&text[2..], 16).ok();
        let (format, bits) = match self.kind {
            Kind::Single => (FloatFormat::Single, hexadecimal()),
            Kind::Double => (FloatFormat::Double, hexadecimal()),
            _ => (FloatFormat::Decimal, decimal(text).map(f64::to_bits)),
        };
        let bits = bits.ok_or_else(|| self.bad_number("is outside the normal range of .f64"))?;
        Ok(Float { bits, format, span: self.bump() })
    }

    #[cold]
    fn bad_number(&self, reason: &str) -> Diagnostic {
        Diagnostic::error(Code::BadNumber, self.span, format!("{} {reason}", clipped(self.text())))
    }
}

/// ptxas refuses a decimal that overflows, underflows or is subnormal.
fn decimal(text: &str) -> Option<f64> {
    let value: f64 = text.parse().ok()?;
    let mut mantissa = text.bytes().take_while(|byte| !matches!(byte, b'e' | b'E'));
    (value.is_normal() || mantissa.all(|byte| matches!(byte, b'0' | b'.'))).then_some(value)
}
