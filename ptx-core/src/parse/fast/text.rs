//! A position in the bytes, and the tokens that can be read there.

use super::lengths;
use crate::parse::cursor::Parser;
use crate::text::Span;
use crate::tree::{Expr, Float, Literal};

/// What is left of a text. After a `None`, it stands anywhere.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) rest: &'a [u8],
    /// That of the whole text.
    length: usize,
}

impl<'a> Parser<'a> {
    /// The text from the current token on, unless the byte reader is off.
    #[inline(always)]
    pub(super) fn bytes(&self) -> Option<Text<'a>> {
        let all = self.lexer.source().as_bytes();
        self.read_as_bytes
            .map(|_| Text { rest: &all[self.span.range().start..], length: all.len() })
    }

    /// Goes on with tokens from `end`, if the byte reader has got past the current one.
    pub(super) fn resume(&mut self, end: usize) {
        let first = self.span.range().start;
        if end > first {
            self.read_as_bytes = self.read_as_bytes.map(|before| before + end - first);
            self.span = Span::of_token(end - 1..end);
            self.seek(end);
        }
    }
}

impl Text<'_> {
    #[inline(always)]
    pub(super) fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    #[inline(always)]
    pub(super) fn since(&self, start: usize) -> Span {
        Span::of_token(start..self.position())
    }

    #[inline(always)]
    pub(super) fn eat<const N: usize>(&mut self, mark: &[u8; N]) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    #[inline(always)]
    pub(super) fn expect<const N: usize>(&mut self, mark: &[u8; N]) -> Option<()> {
        self.eat(mark).then_some(())
    }

    #[inline(always)]
    pub(super) fn take(&mut self, length: usize) -> Span {
        let start = self.position();
        self.rest = &self.rest[length..];
        Span::of_token(start..start + length)
    }

    /// Passes over blanks, and says whether there were any.
    #[inline(always)]
    pub(super) fn blanks(&mut self) -> bool {
        let rest = lengths::after_blanks(self.rest);
        std::mem::replace(&mut self.rest, rest).len() > rest.len()
    }

    /// Passes over blanks, line breaks and line comments.
    #[inline(always)]
    pub(super) fn gap(&mut self) -> Option<()> {
        lengths::after_gap(self.rest).map(|rest| self.rest = rest)
    }

    /// The text after the gap, if a directive without a `;` surely ends here.
    #[inline(always)]
    pub(super) fn after_open_end(self) -> Option<Self> {
        let rest = lengths::after_gap(self.rest)?;
        let goes_on = matches!(rest, [b',' | b'/' | b'#' | 0..b' ', ..]);
        (rest.len() < self.rest.len() && !goes_on).then_some(Self { rest, ..self })
    }

    #[inline(always)]
    pub(super) fn name(&mut self) -> Option<Span> {
        Some(self.take(lengths::register(self.rest).or_else(|| lengths::name(self.rest))?))
    }

    #[inline(always)]
    pub(super) fn integer(&mut self) -> Option<Literal> {
        let (length, magnitude, radix) = lengths::integer(self.rest)?;
        let negative = self.rest[0] == b'-';
        Some(Literal { magnitude, negative, unsigned: false, radix, span: self.take(length) })
    }

    /// An integer, or a float that is written as its bits.
    #[inline(always)]
    pub(super) fn constant(&mut self) -> Option<Expr> {
        match lengths::float(self.rest) {
            Some((length, bits, format)) => {
                Some(Float { bits, format, span: self.take(length) }.into())
            }
            None => self.integer().map(|integer| Expr::Integer(integer.into())),
        }
    }
}
