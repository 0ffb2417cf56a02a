//! Runs of instructions, labels, source positions and simple declarations.
//!
//! The parser must have met an instruction's head before. The instruction is plain if its operands are
//! names, integers and simple addresses, and their kinds alone settle its form.

use super::lengths;
use super::operands::{MOST_PLAIN_OPERANDS, Notes};
use super::text::Text;
use crate::InstructionSet;
use crate::declaration::Match;
use crate::declaration::fast_operands::PlainOperand;
use crate::declaration::sets::index::Index;
use crate::isa::{Space, Type};
use crate::matcher::Outline;
use crate::parse::cursor::Parser;
use crate::text::{Kind, Span};
use crate::tree::{
    DebugAddress, DebugSymbol, Guard, Guarded, Inlined, Label, Loc, Name, SourcePosition,
    Statement, Storage, Variable, VariableDeclaration,
};

/// The statements of a block, without their instruction set.
pub(crate) trait Body {
    fn add_instruction(&mut self, guard: Option<Box<Guard>>, path: &[u16], found: &mut Match<'_>);

    fn add_label(&mut self, label: Label);

    fn add_loc(&mut self, loc: Loc);

    fn add_variables(&mut self, declaration: Box<VariableDeclaration>);
}

impl<I: InstructionSet> Body for Vec<Statement<I>> {
    fn add_instruction(&mut self, guard: Option<Box<Guard>>, path: &[u16], found: &mut Match<'_>) {
        let span = guard.as_ref().map_or(found.span, |guard| guard.span.to(found.span));
        // `push` would build the statement on the stack in small stores, and stall on copying it.
        self.extend(std::iter::once_with(|| {
            Statement::Instruction(Guarded { guard, instruction: I::__build(path, found), span })
        }));
    }

    fn add_label(&mut self, label: Label) {
        self.push(Statement::Label(label));
    }

    fn add_loc(&mut self, loc: Loc) {
        self.push(Statement::Loc(loc));
    }

    fn add_variables(&mut self, declaration: Box<VariableDeclaration>) {
        self.push(Statement::Variables(declaration));
    }
}

/// Where an instruction starts.
#[derive(Clone, Copy)]
struct Start {
    /// The predicate, and whether it is negated.
    guard: Option<(Span, bool)>,
    head: usize,
}

impl Start {
    #[inline(always)]
    fn guard(self, source: &str) -> Option<Box<Guard>> {
        let (predicate, negated) = self.guard?;
        let at = predicate.range().start - if negated { "@!".len() } else { "@".len() };
        let span = Span::of_token(at..predicate.range().end);
        Some(Box::new(Guard { predicate: Name::at(source, predicate), negated, span }))
    }
}

impl Parser<'_> {
    /// Appends the statements that start at the current token.
    pub(crate) fn plain_run(&mut self, index: &Index, body: &mut dyn Body) {
        let starts = matches!(self.kind, Kind::Name | Kind::Dotted | Kind::At)
            || matches!(self.text(), ".loc" | ".reg" | ".param");
        let Some(mut text) = self.bytes().filter(|_| starts && self.heads.is_for(index)) else {
            return;
        };
        let mut notes = [const { PlainOperand::Name(Span::EMPTY) }; MOST_PLAIN_OPERANDS];
        let mut end = 0;
        while text.gap().is_some() {
            let read = match text.rest {
                [b'.', b'l', ..] => self.read_loc(text, body),
                [b'.', ..] => self.read_variable(text, body),
                // Compilers start their labels with `$`. That spares them the search for a head.
                [b'$', ..] => self.read_label(text, body),
                _ => self
                    .read_instruction(text, &mut notes, body)
                    .or_else(|| self.read_label(text, body)),
            };
            let Some(after) = read else { break };
            (text, end) = (after, after.position());
        }
        self.resume(end);
    }

    /// Gives the text after the instruction.
    #[inline(always)]
    fn read_instruction<'t>(
        &mut self,
        mut text: Text<'t>,
        notes: &mut Notes,
        body: &mut dyn Body,
    ) -> Option<Text<'t>> {
        let guard = if text.eat(b"@") { Some(text.guard()?) } else { None };
        let start = Start { guard, head: text.position() };
        let (length, position) = match lengths::short_word(text.rest) {
            Some((length, bytes)) => (length, self.heads.met_short(&text.rest[..length], bytes)?),
            None => lengths::word(text.rest)
                .and_then(|length| Some((length, self.heads.met(&text.rest[..length])?)))?,
        };
        let candidates = &self.heads.candidates[position];
        text.take(length);
        text.blanks();

        if let Some((count, outline, after)) = text.plain_operands(notes)
            && let Some((path, form)) = candidates.forms.iter().find(|(_, form)| form.args == count)
            && form.surely_takes(outline)
            && form.is_in(self.version)
        {
            if self.keeps_instructions {
                let mut found =
                    Match::new(&form.values, &form.sources, &mut [], after.since(start.head));
                (found.source, found.plain) = (self.source, &notes[..count]);
                body.add_instruction(start.guard(self.source), path, &mut found);
            }
            return Some(after);
        }
        self.read_operands(text, start, position, body)
    }

    /// The rest of an instruction that is not plain, whose head has this position.
    #[inline(never)]
    fn read_operands<'t>(
        &mut self,
        mut text: Text<'t>,
        start: Start,
        position: usize,
        body: &mut dyn Body,
    ) -> Option<Text<'t>> {
        let candidates = Some(&self.heads.candidates[position]).filter(|head| !head.own_syntax)?;
        text.operands(self.source, &mut self.args)?;
        let (outline, by_spelling) = (Outline::of(&self.args), !self.specials_shadowed);
        let (path, form) = candidates.forms.iter().find(|(_, form)| {
            form.takes(&self.args, outline, by_spelling) && form.is_in(self.version)
        })?;
        if self.keeps_instructions {
            if form.has_elements {
                form.spread(&mut self.args);
            }
            let mut found =
                Match::new(&form.values, &form.sources, &mut self.args, text.since(start.head));
            body.add_instruction(start.guard(self.source), path, &mut found);
        }
        Some(text)
    }

    /// Gives the text after the label, if what follows cannot be a directive that takes it as its name.
    #[inline(never)]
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

    /// Gives the text after a declaration of one scalar, such as compilers write for each argument of a call.
    #[inline(never)]
    fn read_variable<'t>(&mut self, mut text: Text<'t>, body: &mut dyn Body) -> Option<Text<'t>> {
        let start = text.position();
        let space = if text.eat(b".reg ") {
            Space::Reg
        } else {
            text.expect(b".param ").map(|()| Space::Param)?
        };
        let word = &self.source[text.take(lengths::word(text.rest)?).range()];
        let storage =
            Storage { span: text.since(start), ..Storage::new(space, Type::declarable(word)?) };
        text.blanks().then_some(())?;
        let span = text.name()?;
        text.expect(b";")?;
        let name = Name::at(self.source, span);
        self.declare(&name, false);
        let variables = vec![Variable { span, ..name.into() }];
        body.add_variables(Box::new(VariableDeclaration {
            linkage: None,
            storage,
            variables,
            span: text.since(start),
        }));
        Some(text)
    }

    /// Gives the text after the `.loc`.
    #[inline(never)]
    fn read_loc<'t>(&self, mut text: Text<'t>, body: &mut dyn Body) -> Option<Text<'t>> {
        let start = text.position();
        text.expect(b".loc")?;
        let position = text.source_position()?;
        let inlined = if text.eat(b", ") { Some(text.inlined(self.source)?) } else { None };
        text.after_open_end()?;
        body.add_loc(Loc { position, inlined, span: text.since(start) });
        Some(text)
    }
}

impl Text<'_> {
    /// After the `@`: the predicate, and whether it is negated.
    #[inline(always)]
    fn guard(&mut self) -> Option<(Span, bool)> {
        let negated = self.eat(b"!");
        let predicate = self.name()?;
        self.blanks().then_some((predicate, negated))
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
