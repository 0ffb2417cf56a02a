//! The operands of an instruction, through its `;`.

use arrayvec::ArrayVec;

use super::lengths;
use super::text::Text;
use crate::declaration::fast_operands::{PlainAddress, PlainOperand};
use crate::declaration::{Arg, Punctuation};
use crate::matcher::Outline;
use crate::tree::{Name, Operand, Vector};

const MOST_ELEMENTS: usize = 128;
pub(super) const MOST_PLAIN_OPERANDS: usize = 8;

pub(super) type Notes = [PlainOperand; MOST_PLAIN_OPERANDS];

impl Text<'_> {
    /// Notes names, integers and simple addresses. It gives their number, their outline and the text after them.
    #[inline(never)]
    pub(super) fn plain_operands(mut self, notes: &mut Notes) -> Option<(usize, Outline, Self)> {
        let mut outline = Outline::default();
        for (before, note) in notes.iter_mut().enumerate() {
            if let Some(length) = lengths::register(self.rest) {
                outline.add_ordinary_name();
                *note = PlainOperand::Name(self.take(length));
            } else if self.rest.starts_with(b"[") {
                outline.add_address();
                *note = PlainOperand::Address(self.address()?);
            } else if let Some(length) = lengths::name(self.rest) {
                outline.add_name(self.rest);
                *note = PlainOperand::Name(self.take(length));
            } else {
                outline.add_integer();
                *note = PlainOperand::Integer(self.integer()?);
            }
            self.rest = match self.rest {
                [b',', b' ', rest @ ..] | [b',', rest @ ..] => rest,
                _ => return self.eat(b";").then_some((before + 1, outline, self)),
            };
        }
        None
    }

    /// Reads those, floats, vectors of names, and a pair of results such as `%r1|%p1`.
    pub(super) fn operands(&mut self, source: &str, args: &mut Vec<Arg>) -> Option<()> {
        args.clear();
        let mut punctuation = Punctuation::Comma;
        loop {
            let operand = match self.rest.first()? {
                b'{' => self.vector(source)?,
                b'[' => self.address()?.make(source).into(),
                b'0'..=b'9' | b'-' => Operand::Constant(self.constant()?),
                _ => Operand::Name(Name::at(source, self.name()?)),
            };
            let is_first_name = args.is_empty() && matches!(operand, Operand::Name(_));
            args.push(Arg { operand, punctuation });
            if is_first_name && self.eat(b"|") {
                lengths::name(self.rest)?;
                punctuation = Punctuation::Pipe;
            } else if self.comma() {
                punctuation = Punctuation::Comma;
            } else {
                return self.expect(b";");
            }
        }
    }

    /// Passes over blanks, and over a comma among them.
    #[inline(always)]
    fn comma(&mut self) -> bool {
        let found = self.eat(b",") || (self.blanks() && self.eat(b","));
        self.blanks();
        found
    }

    fn vector(&mut self, source: &str) -> Option<Operand> {
        let start = self.take(1);
        self.blanks();
        let mut names = ArrayVec::<_, MOST_ELEMENTS>::new();
        loop {
            names.try_push(self.name()?).ok()?;
            if !self.comma() {
                break;
            }
        }
        self.expect(b"}")?;
        let elements = names.iter().map(|name| Operand::Name(Name::at(source, *name))).collect();
        Some(Vector { elements, span: self.since(start.range().start) }.into())
    }

    #[inline(always)]
    fn address(&mut self) -> Option<PlainAddress> {
        let start = self.take(1);
        self.eat(b" ");
        let base = self.name()?;
        let offset = if self.eat(b"+") || self.eat(b" + ") { Some(self.integer()?) } else { None };
        let is_closed = self.eat(b"]") || self.eat(b" ]");
        is_closed.then(|| PlainAddress { base, offset, span: self.since(start.range().start) })
    }
}
