//! Runs of instructions and labels as compilers write them, read straight from the bytes.
//!
//! An instruction is plain when the parser has met its head before, its operands are names, integers
//! and simple addresses, and their kinds alone settle its form. This reader refuses nothing:
//! it stops before any other statement, and leaves that to the one that works on tokens.

use super::lengths;
use crate::declaration::noted::{PlainAddress, PlainOperand};
use crate::declaration::set::Index;
use crate::declaration::{Match, Member};
use crate::lexer::Kind;
use crate::matcher::Outline;
use crate::parse::cursor::Parser;
use crate::span::Span;
use crate::tree::{Guard, Guarded, Integer, Label, Name, Statement};

const MOST_OPERANDS: usize = 8;

type Operands = [PlainOperand; MOST_OPERANDS];

/// The statements of a block, without their instruction set.
pub(in crate::parse) trait Body {
    fn add_instruction(&mut self, guard: Option<Box<Guard>>, path: &[u16], found: &mut Match<'_>);

    fn add_label(&mut self, label: Label);
}

impl<I: Member> Body for Vec<Statement<I>> {
    fn add_instruction(&mut self, guard: Option<Box<Guard>>, path: &[u16], found: &mut Match<'_>) {
        let span = guard.as_ref().map_or(found.span, |guard| guard.span.to(found.span));
        let instruction = I::__build(path, found);
        self.push(Statement::Instruction(Guarded { guard, instruction, span }));
    }

    fn add_label(&mut self, label: Label) {
        self.push(Statement::Label(label));
    }
}

impl Parser<'_> {
    /// Appends the plain statements that start at the current token.
    pub(in crate::parse) fn plain_run(&mut self, index: &Index, body: &mut dyn Body) {
        let starts = matches!(self.kind, Kind::Name | Kind::Dotted | Kind::At);
        if !starts || self.read_as_bytes.is_none() || !self.heads.is_for(index) {
            return;
        }
        let (bytes, first) = (self.lexer.source().as_bytes(), self.span.range().start);
        let mut operands = [const { PlainOperand::Name(Span::EMPTY) }; MOST_OPERANDS];
        let mut end = first;
        while let Some(rest) = lengths::after_gap(&bytes[end..]) {
            let text = Text { rest, length: bytes.len() };
            let instruction = self.plain_instruction(text, &mut operands, body);
            match instruction.or_else(|| self.plain_label(text, body)) {
                Some(next) => end = next,
                None => break,
            }
        }
        if end > first {
            self.read_as_bytes = self.read_as_bytes.map(|before| before + end - first);
            self.span = Span::of_token(end - 1..end);
            self.seek(end);
        }
    }

    /// Gives the end of the instruction, if it is plain.
    fn plain_instruction(
        &mut self,
        mut text: Text<'_>,
        operands: &mut Operands,
        body: &mut dyn Body,
    ) -> Option<usize> {
        let start = text.position();
        let guard = if text.eat(b"@") { Some(text.guard()?) } else { None };
        let head = text.position();
        let length = lengths::word(text.rest)?;
        let position = self.heads.met(&text.rest[..length])?;
        let candidates = &self.heads.candidates[position];
        text.rest = lengths::after_blanks(&text.rest[length..]);
        let (count, outline) = text.operands(operands)?;
        let (path, form) = candidates.forms.iter().find(|(_, form)| form.args == count)?;
        if !form.surely_takes(outline) || !form.is_in(self.version) {
            return None;
        }
        if self.keeps_instructions {
            let guard = guard.map(|(predicate, negated)| {
                let span = Span::of_token(start..predicate.range().end);
                Box::new(Guard { predicate: Name::at(self.source, predicate), negated, span })
            });
            let span = Span::of_token(head..text.position());
            let mut found = Match::new(&form.values, &form.sources, &mut [], span);
            (found.source, found.plain) = (self.source, &operands[..count]);
            body.add_instruction(guard, path, &mut found);
        }
        Some(text.position())
    }

    /// Gives the end of the label, if what follows cannot be a directive that takes it as its name.
    fn plain_label(&mut self, mut text: Text<'_>, body: &mut dyn Body) -> Option<usize> {
        let name = text.take(lengths::name(text.rest)?);
        if !text.eat(b":")
            || matches!(lengths::after_gap(text.rest)?, [b'.' | b'/' | b'#' | 0..b' ', ..])
        {
            return None;
        }
        let span = Span::of_token(name.range().start..text.position());
        let name = Name::at(self.source, name);
        self.declare(&name, false);
        body.add_label(Label { name, span });
        Some(text.position())
    }
}

/// What is left of a text.
#[derive(Clone, Copy)]
struct Text<'a> {
    rest: &'a [u8],
    /// That of the whole text.
    length: usize,
}

impl Text<'_> {
    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    fn eat<const N: usize>(&mut self, mark: &[u8; N]) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> Span {
        let start = self.position();
        self.rest = &self.rest[length..];
        Span::of_token(start..start + length)
    }

    #[inline]
    fn name(&mut self) -> Option<Span> {
        Some(self.take(lengths::register(self.rest).or_else(|| lengths::name(self.rest))?))
    }

    /// After the `@`: the predicate, and whether it is negated.
    fn guard(&mut self) -> Option<(Span, bool)> {
        let negated = self.eat(b"!");
        let predicate = self.name()?;
        let head = lengths::after_blanks(self.rest);
        (std::mem::replace(&mut self.rest, head).len() > head.len()).then_some((predicate, negated))
    }

    /// Notes the operands, through the `;`. It gives their number and their outline.
    fn operands(&mut self, operands: &mut [PlainOperand]) -> Option<(usize, Outline)> {
        let mut outline = Outline::default();
        for (before, operand) in operands.iter_mut().enumerate() {
            let start = self.rest;
            if let Some(name) = self.name() {
                outline.add_name(start);
                *operand = PlainOperand::Name(name);
            } else if self.eat(b"[") {
                outline.add_address();
                *operand = PlainOperand::Address(self.address()?);
            } else {
                outline.add_integer();
                *operand = PlainOperand::Integer(self.integer()?);
            }
            if !self.eat(b", ") && !self.eat(b",") {
                return self.eat(b";").then_some((before + 1, outline));
            }
        }
        None
    }

    #[inline]
    fn integer(&mut self) -> Option<Integer> {
        let (length, magnitude, radix) = lengths::integer(self.rest)?;
        Some(Integer {
            magnitude,
            negative: self.rest[0] == b'-',
            unsigned: false,
            radix,
            span: self.take(length),
        })
    }

    /// After the `[`.
    fn address(&mut self) -> Option<PlainAddress> {
        let base = self.name()?;
        let offset = if self.eat(b"+") { Some(self.integer()?) } else { None };
        self.eat(b"]").then_some(PlainAddress { base, offset })
    }
}
