//! Integer, floating-point and string literals.

use std::borrow::Cow;

use super::cursor::Parser;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::text::{Kind, Span};
use crate::tree::{Float, FloatFormat, Integer, Literal, Radix, StringLiteral};

impl Parser<'_> {
    /// An integer literal without a sign.
    pub(super) fn integer(&mut self, expected: &str) -> Result<Literal> {
        if self.kind != Kind::Integer {
            return Err(self.unexpected(expected));
        }
        let integer = self.integer_here()?;
        self.bump();
        Ok(integer)
    }

    /// An integer literal, with a minus sign or without.
    pub(super) fn signed_integer(&mut self) -> Result<Integer> {
        let (start, negative) = (self.span, self.eat(Kind::Minus));
        Ok(Literal { negative, span: start.to(self.span), ..self.integer("an integer")? }.into())
    }

    /// The value of the current token, which is an integer.
    fn integer_here(&self) -> Result<Literal> {
        let text = self.text().as_bytes();
        let is_short_decimal =
            text.len() < 19 && (text.len() == 1 || text[0] != b'0') && !text.ends_with(b"U");
        if !is_short_decimal {
            return self.any_integer(text);
        }
        let magnitude: u64 =
            text.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
        Ok(Literal::decimal(magnitude, self.span))
    }

    fn any_integer(&self, text: &[u8]) -> Result<Literal> {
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
        Ok(Literal { magnitude, negative: false, unsigned, radix, span: self.span })
    }

    /// The number in a directive: a literal or `WARP_SZ`, but no expression.
    pub(super) fn number(&mut self, expected: &str) -> Result<u64> {
        if self.kind == Kind::Name && self.eat_word("WARP_SZ") {
            return Ok(32);
        }
        Ok(self.integer(expected)?.magnitude)
    }

    pub(super) fn number32(&mut self, expected: &str) -> Result<u32> {
        let number = self.number(expected)?;
        u32::try_from(number).map_err(|_| {
            let message = format!("{number} does not fit in 32 bits");
            Diagnostic::error(Code::BadNumber, self.last, message)
        })
    }

    pub(super) fn string(&mut self, expected: &str) -> Result<StringLiteral> {
        if self.kind != Kind::String {
            return Err(self.unexpected(expected));
        }
        let quoted = self.text();
        let span = self.bump();
        if quoted.ends_with("\\\"")
            && self.is_adjacent()
            && matches!(self.kind, Kind::Name | Kind::Dotted | Kind::String)
        {
            // From here on, every quote would be paired with the wrong partner.
            let message =
                "PTX has no escapes, so this string ends at the quote after the backslash";
            return Err(self.fatal(Diagnostic::error(Code::Syntax, span, message)));
        }
        StringLiteral::at(&self.free_text(&quoted[1..quoted.len() - 1], span), span)
    }

    /// The text of a string or of embedded source, as it is in a file with LF line ends.
    pub(super) fn free_text<'t>(&mut self, text: &'t str, span: Span) -> Cow<'t, str> {
        if !text.is_ascii() && !text.contains(char::REPLACEMENT_CHARACTER) {
            let message = "ptxas refuses characters outside ASCII, except in comments";
            self.warn(Diagnostic::warning(Code::Encoding, span, message));
        }
        if !text.contains("\r\n") {
            return text.into();
        }
        let mut lines: Vec<&str> = text.split('\n').collect();
        lines.iter_mut().rev().skip(1).for_each(|line| *line = line.trim_end_matches('\r'));
        lines.join("\n").into()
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
