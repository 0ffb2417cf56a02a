//! Runs of instructions, labels and source positions.
//!
//! The parser must have met an instruction's head before. The instruction is plain if its operands are
//! names, integers and simple addresses, and their kinds alone settle its form.

use super::lengths;
use super::text::Text;
use crate::declaration::noted::PlainOperand;
use crate::declaration::set::Index;
use crate::declaration::{Match, Member};
use crate::lexer::Kind;
use crate::matcher::Outline;
use crate::parse::cursor::Parser;
use crate::span::Span;
use crate::tree::{
    DebugAddress, DebugSymbol, Guard, Guarded, Inlined, Label, Loc, Name, SourcePosition, Statement,
};

const MOST_PLAIN_OPERANDS: usize = 8;

type Notes = [PlainOperand; MOST_PLAIN_OPERANDS];

/// The statements of a block, without their instruction set.
pub(in crate::parse) trait Body {
    fn add_instruction(&mut self, guard: Option<Box<Guard>>, path: &[u16], found: &mut Match<'_>);

    fn add_label(&mut self, label: Label);

    fn add_loc(&mut self, loc: Loc);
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

    fn add_loc(&mut self, loc: Loc) {
        self.push(Statement::Loc(loc));
    }
}

impl Parser<'_> {
    /// Appends the statements that start at the current token.
    pub(in crate::parse) fn plain_run(&mut self, index: &Index, body: &mut dyn Body) {
        let starts =
            matches!(self.kind, Kind::Name | Kind::Dotted | Kind::At) || self.text() == ".loc";
        let Some(mut text) = self.bytes().filter(|_| starts && self.heads.is_for(index)) else {
            return;
        };
        let mut notes = [const { PlainOperand::Name(Span::EMPTY) }; MOST_PLAIN_OPERANDS];
        let mut end = 0;
        while text.gap().is_some() {
            if text.rest.starts_with(b".") {
                let Some(loc) = text.loc(self.source) else { break };
                end = loc.span.range().end;
                body.add_loc(loc);
            } else {
                let instruction = self.read_instruction(text, &mut notes, body);
                let Some(after) = instruction.or_else(|| self.read_label(text, body)) else {
                    break;
                };
                (text, end) = (after, after.position());
            }
        }
        self.resume(end);
    }

    /// Gives the text after the instruction.
    fn read_instruction<'t>(
        &mut self,
        mut text: Text<'t>,
        notes: &mut Notes,
        body: &mut dyn Body,
    ) -> Option<Text<'t>> {
        let start = text.position();
        let guard = if text.eat(b"@") { Some(text.guard()?) } else { None };
        let head = text.position();
        let length = lengths::word(text.rest)?;
        let candidates = &self.heads.candidates[self.heads.met(&text.rest[..length])?];
        text.take(length);
        text.blanks();

        let operands = text;
        let plain = text.plain_operands(notes).and_then(|(count, outline)| {
            let first = candidates.forms.iter().find(|(_, form)| form.args == count)?;
            (first.1.surely_takes(outline) && first.1.is_in(self.version))
                .then_some((first, &notes[..count]))
        });
        let ((path, form), plain) = match plain {
            Some(plain) => plain,
            None if candidates.own_syntax => return None,
            None => {
                text = operands;
                text.operands(self.source, &mut self.args)?;
                let (outline, by_spelling) = (Outline::of(&self.args), !self.specials_shadowed);
                let first = candidates.forms.iter().find(|(_, form)| {
                    form.takes(&self.args, outline, by_spelling) && form.is_in(self.version)
                })?;
                if first.1.has_elements {
                    first.1.spread(&mut self.args);
                }
                (first, &[][..])
            }
        };
        if self.keeps_instructions {
            let guard = guard.map(|(predicate, negated)| {
                let span = Span::of_token(start..predicate.range().end);
                Box::new(Guard { predicate: Name::at(self.source, predicate), negated, span })
            });
            let mut found =
                Match::new(&form.values, &form.sources, &mut self.args, text.since(head));
            (found.source, found.plain) = (self.source, plain);
            body.add_instruction(guard, path, &mut found);
        }
        Some(text)
    }

    /// Gives the text after the label, if what follows cannot be a directive that takes it as its name.
    fn read_label<'t>(&mut self, mut text: Text<'t>, body: &mut dyn Body) -> Option<Text<'t>> {
        let name = text.take(lengths::name(text.rest)?);
        text.expect(b":")?;
        let next = lengths::after_gap(text.rest)?;
        if matches!(next, [b'.' | b'/' | b'#' | 0..b' ', ..]) && !next.starts_with(b".loc") {
            return None;
        }
        let span = text.since(name.range().start);
        let name = Name::at(self.source, name);
        self.declare(&name, false);
        body.add_label(Label { name, span });
        Some(text)
    }
}

impl Text<'_> {
    /// After the `@`: the predicate, and whether it is negated.
    fn guard(&mut self) -> Option<(Span, bool)> {
        let negated = self.eat(b"!");
        let predicate = self.name()?;
        self.blanks().then_some((predicate, negated))
    }

    /// A `.loc`, and the gap after it.
    fn loc(&mut self, source: &str) -> Option<Loc> {
        let start = self.position();
        self.expect(b".loc")?;
        let position = self.source_position()?;
        let inlined = if self.eat(b", ") { Some(self.inlined(source)?) } else { None };
        let span = self.since(start);
        self.open_end().map(|()| Loc { position, inlined, span })
    }

    fn inlined(&mut self, source: &str) -> Option<Box<Inlined>> {
        let start = self.position();
        self.expect(b"function_name ")?;
        let span = self.name()?;
        let function_name =
            DebugAddress { base: DebugSymbol::Name(Name::at(source, span)), offset: None, span };
        self.expect(b", inlined_at")?;
        let at = self.source_position()?;
        Some(Box::new(Inlined { function_name, at, span: self.since(start) }))
    }

    fn source_position(&mut self) -> Option<SourcePosition> {
        let mut number = || {
            self.blanks().then_some(())?;
            self.integer().filter(|integer| !integer.negative)?.magnitude.try_into().ok()
        };
        Some(SourcePosition { file: number()?, line: number()?, column: number()? })
    }
}
