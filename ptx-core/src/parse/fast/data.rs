//! Runs of numbers, in debug sections and in initialisers.

use super::text::Text;
use crate::parse::cursor::Parser;
use crate::text::Span;
use crate::tree::{DataWidth, Initializer, Integer, Packed, SectionLine};

impl Parser<'_> {
    /// Appends the lines of integers that start at the current token. `spare` is memory for one of them.
    pub(crate) fn plain_data(
        &mut self,
        lines: &mut Packed<SectionLine>,
        spare: &mut Packed<Integer>,
    ) {
        let Some(mut text) = self.bytes() else { return };
        let mut end = 0;
        while let Some((width, span)) = text.data(spare) {
            end = span.range().end;
            lines.push_integers(width, spare, span);
        }
        self.resume(end);
    }

    /// Appends the numbers that start at the current token, as long as a comma follows.
    pub(crate) fn plain_elements(&mut self, elements: &mut Packed<Initializer>) {
        let Some(mut text) = self.bytes() else { return };
        let mut end = 0;
        while let Some(constant) = text.gap().and_then(|()| text.constant())
            && text.eat(b",")
        {
            end = text.position();
            elements.push(Initializer::Constant(constant));
        }
        self.resume(end);
    }
}

impl Text<'_> {
    /// Leaves the integers of one line in `spare`.
    #[inline(always)]
    fn data(&mut self, spare: &mut Packed<Integer>) -> Option<(DataWidth, Span)> {
        let start = self.position();
        let (length, width) = match self.rest {
            [b'.', b'b', b'8', ..] => (3, DataWidth::B8),
            [b'.', b'b', b'3', b'2', ..] => (4, DataWidth::B32),
            [b'.', b'b', b'6', b'4', ..] => (4, DataWidth::B64),
            _ => return None,
        };
        self.take(length);
        self.blanks().then_some(())?;
        spare.restart_at(start);
        loop {
            spare.push_literal(self.integer().filter(|integer| width.holds(*integer))?);
            self.rest = match self.rest {
                [b',', b' ', rest @ ..] => rest,
                [b',', rest @ ..] => rest,
                _ => break,
            };
        }
        let span = self.since(start);
        *self = self.after_open_end()?;
        Some((width, span))
    }
}
