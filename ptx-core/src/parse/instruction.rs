//! Instructions from tokens: the head gives the candidate forms, and the operands choose among them.

use super::cursor::{Parser, missing_semicolon};
use super::explain;
use super::explain::Faulty;
use crate::InstructionSet;
use crate::declaration::Match;
use crate::declaration::matched::NO_SOURCES;
use crate::declaration::sets::index::Index;
use crate::declaration::table::MAX_FIELDS;
use crate::diagnostic::{Diagnostic, Result};
use crate::isa::gate::Platform;
use crate::isa::target::Target;
use crate::matcher::Outline;
use crate::text::{Kind, Span};
use crate::tree::Guard;

/// The first token of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
}

impl<'a> Parser<'a> {
    pub(super) fn guard(&mut self) -> Result<Option<Box<Guard>>> {
        if self.kind != Kind::At {
            return Ok(None);
        }
        let start = self.bump();
        let negated = self.eat(Kind::Bang);
        let predicate = self.name("a predicate register")?;
        Ok(Some(Box::new(Guard { predicate, negated, span: self.since(start) })))
    }

    pub(super) fn head(&mut self) -> Result<Head<'a>> {
        match self.kind {
            Kind::Name | Kind::Dotted => Ok(Head { text: self.text(), span: self.bump() }),
            _ => Err(self.unexpected("an instruction")),
        }
    }

    /// The rest of an instruction, through its `;`.
    pub(super) fn instruction<I: InstructionSet>(&mut self, head: Head<'a>) -> Result<I> {
        let index = I::__set().index();
        let (position, chosen) = self.match_instruction(index, head)?;
        let (candidates, span) = (&self.heads.candidates[position], self.since(head.span));
        let (path, values, sources) = match candidates.forms.get(chosen) {
            Some((path, form)) => {
                if form.has_elements {
                    form.spread(&mut self.args);
                }
                (*path, &form.values, &form.sources)
            }
            None => (index.unknown.as_deref().unwrap_or_default(), &[0; MAX_FIELDS], &NO_SOURCES),
        };
        let found = Match::new(values, sources, &mut self.args, span);
        Ok(I::__build(path, &mut Match { head: &candidates.text, ..found }))
    }

    /// Judges the rest of an instruction, and keeps nothing of it.
    pub(super) fn pass_instruction(&mut self, index: &'static Index, head: Head<'a>) -> Result<()> {
        self.match_instruction(index, head).map(drop)
    }

    /// Reads the operands into `self.args`, and gives the position of the head and of its form. An
    /// unknown instruction has a form past the end. After an error the `;` is still ahead.
    fn match_instruction(
        &mut self,
        index: &'static Index,
        head: Head<'a>,
    ) -> Result<(usize, usize)> {
        let position = match self.kind {
            Kind::Directive => self.spaced_head(index, head.text),
            _ => self.heads.look_up(index, head.text),
        };
        let (candidates, head_span) = (&self.heads.candidates[position], self.since(head.span));
        let is_known = |opcode: &str| {
            index.lines(opcode).next().is_some() || opcode.starts_with(Self::INSTRUCTION_HOLE)
        };
        let is_draft = self.keeps_drafts && is_known(candidates.words().words[0]);
        if !candidates.known && index.unknown.is_none() && !is_draft {
            return Err(self.unknown_head(index, position, head_span));
        }

        if let Err(error) = self.operands(candidates.lists, candidates.own_syntax) {
            return Err(self.unread(error, position, head_span));
        }
        let (candidates, by_spelling) = (&self.heads.candidates[position], !self.specials_shadowed);
        let (outline, mut removed) = (Outline::of(&self.args), None);
        for (chosen, (_, form)) in candidates.forms.iter().enumerate().filter(|_| !is_draft) {
            match form.takes(&self.args, outline, by_spelling) {
                true if form.is_in(self.version) => {
                    self.bump();
                    return Ok((position, chosen));
                }
                true => removed = removed.or(Some(form)),
                false => {}
            }
        }
        if !candidates.known || is_draft {
            self.bump();
            return Ok((position, usize::MAX));
        }
        let span = head.span.to(self.span);
        Err(self.explain(index, position, head_span, true, &|faulty| match removed {
            _ if self.is_flooded() => explain::briefly(index, faulty.head, span),
            Some(form) => explain::removed(faulty, form, span),
            None => explain::operands(faulty, &self.args, span),
        }))
    }

    /// The error for a head that no line takes. The operands tell which repairs would work.
    #[cold]
    fn unknown_head(&mut self, index: &'static Index, position: usize, head: Span) -> Diagnostic {
        let candidates = &self.heads.candidates[position];
        if self.is_flooded() {
            return explain::briefly(index, &candidates.words(), head);
        }
        let has_args = self.operands(candidates.lists, false).is_ok();
        self.seek(head.range().end);
        self.explain(index, position, head, has_args, &explain::head)
    }

    #[cold]
    fn explain(
        &self,
        index: &'static Index,
        position: usize,
        span: Span,
        has_args: bool,
        explain: &dyn Fn(&Faulty<'_>) -> Diagnostic,
    ) -> Diagnostic {
        let target = self.target.as_ref().and_then(|name| Target::named(name, &index.targets));
        explain(&Faulty {
            index,
            head: &self.heads.candidates[position].words(),
            with_holes: None,
            source: self.source,
            span,
            args: has_args.then_some(&self.args),
            by_spelling: !self.specials_shadowed,
            platform: Platform { version: self.version, target: target.as_ref() },
        })
    }

    /// Reads the operands into `self.args`. It stops at the `;`.
    fn operands(&mut self, lists: bool, own_syntax: bool) -> Result<()> {
        self.args.clear();
        if !matches!(self.kind, Kind::Semicolon | Kind::CloseBrace | Kind::End) {
            let arg = if own_syntax { Self::arg_or_tokens } else { Self::arg };
            arg(self, lists)?;
            while self.eat(Kind::Comma) {
                arg(self, lists)?;
            }
        }
        if self.kind == Kind::Semicolon { Ok(()) } else { Err(self.no_semicolon("`,` or `;`")) }
    }

    /// The error for operands that could not be read. After an instruction that takes none, what went
    /// wrong is the missing `;`.
    #[cold]
    fn unread(&self, error: Diagnostic, position: usize, head: Span) -> Diagnostic {
        let forms = &self.heads.candidates[position].forms;
        let after = self.source.get(head.range().end..).unwrap_or_default();
        let ends_line = after.trim_start_matches([' ', '\t', '\r']).starts_with(['\n', '/']);
        if ends_line && !forms.is_empty() && forms.iter().all(|(_, form)| form.places.is_empty()) {
            return missing_semicolon(head, Kind::End);
        }
        error
    }

    /// Looks up a head that has modifiers after a blank or a comment.
    #[cold]
    fn spaced_head(&mut self, index: &'static Index, first: &str) -> usize {
        let mut text = format!("{first} ");
        while self.kind == Kind::Directive {
            text.push_str(self.text());
            self.bump();
        }
        self.heads.look_up(index, &text)
    }
}

/// Reads an instruction without a guard. The generated `Parse` impls call this.
pub fn parse_instruction<I: InstructionSet>(parser: &mut Parser<'_>) -> Result<I> {
    if parser.kind == Kind::At {
        let error = parser.unexpected("an instruction");
        return Err(error.with_help("to read a guard too, parse a `Guarded` or a `Statement`"));
    }
    let head = parser.head()?;
    parser.instruction(head)
}

/// Whether the set takes the instruction that starts this text.
pub(crate) fn judge_instruction(text: &str, index: &'static Index) -> Result<()> {
    let mut parser = Parser::new(text);
    let head = parser.head()?;
    parser.pass_instruction(index, head)
}
