//! Instructions: the head is looked up in a cache, and the operands choose among its forms.

use super::Parser;
use super::cursor::missing_semicolon;
use crate::declaration::glue::NO_SOURCES;
use crate::declaration::set::Index;
use crate::declaration::table::MAX_FIELDS;
use crate::declaration::{Arg, Match, Member, Outline, Punctuation};
use crate::diagnostic::Result;
use crate::lexer::Kind;
use crate::tree::is_keyword;
use crate::{Diagnostic, Guard, Name, Operand, Span, explain};

/// The first token of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn guard(&mut self) -> Result<Option<Box<Guard>>> {
        if self.kind != Kind::At {
            return Ok(None);
        }
        let start = self.bump();
        let negated = self.eat(Kind::Bang);
        let predicate = self.name("a predicate register")?;
        Ok(Some(Box::new(Guard { predicate, negated, span: self.since(start) })))
    }

    #[inline]
    pub(super) fn head(&mut self) -> Result<Head<'a>> {
        match self.kind {
            Kind::Name | Kind::Dotted => Ok(Head { text: self.text(), span: self.bump() }),
            _ => Err(self.unexpected("an instruction")),
        }
    }

    /// The rest of an instruction, through its `;`.
    #[inline]
    pub(super) fn instruction<I: Member>(&mut self, head: Head<'a>) -> Result<I> {
        let index = I::__set().index();
        let (position, chosen) = self.match_instruction(index, head)?;
        let (candidates, span) = (&self.matcher.heads[position], self.since(head.span));
        let (path, values, sources) = match candidates.forms.get(chosen) {
            Some((path, form)) => {
                if form.has_elements {
                    form.spread(&mut self.args);
                }
                (*path, &form.values, &form.sources)
            }
            None => (index.unknown.as_deref().unwrap_or_default(), &[0; MAX_FIELDS], &NO_SOURCES),
        };
        Ok(I::__build(
            path,
            &mut Match { head: &candidates.text, values, sources, args: &mut self.args, span },
        ))
    }

    /// Judges the rest of an instruction, and keeps nothing of it.
    #[inline]
    pub(super) fn pass_instruction(&mut self, index: &'static Index, head: Head<'a>) -> Result<()> {
        self.match_instruction(index, head)?;
        self.args.clear();
        Ok(())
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
            _ => self.matcher.look_up(index, head.text),
        };
        let (candidates, head_span) = (&self.matcher.heads[position], self.since(head.span));
        if !candidates.known && index.unknown.is_none() {
            return Err(match self.is_flooded() {
                true => explain::briefly(index, &candidates.words(), head_span),
                false => explain::head(index, &candidates.words(), self.source, head_span),
            });
        }

        // The last instruction left only sinks, which own nothing.
        while let Some(sink) = self.args.pop() {
            std::mem::forget(sink);
        }
        let outline = match self.operands(candidates.lists) {
            Ok(outline) => outline,
            Err(error) => return Err(self.unread(error, position, head_span)),
        };
        let (candidates, by_spelling) = (&self.matcher.heads[position], !self.specials_shadowed);
        let chosen = candidates.forms.iter().position(|(_, form)| {
            form.takes(&self.args, outline, by_spelling)
                && form.until.is_none_or(|until| self.version < Some(until))
        });
        if chosen.is_none() && candidates.known {
            return Err(self.unmatched(index, position, head.span));
        }
        match (self.kind, self.after()) {
            (Kind::Semicolon, _) => drop(self.bump()),
            (_, [b';', b'\n', b'\t', ..]) => self.bump_with_mark(3),
            _ => self.bump_with_mark(1),
        }
        Ok((position, chosen.unwrap_or(usize::MAX)))
    }

    /// Reads the operands into `self.args`. It stops at the `;`, or at a last operand directly before it.
    #[inline]
    fn operands(&mut self, lists: bool) -> Result<Outline> {
        let mut outline = Outline::default();
        if matches!(self.kind, Kind::Semicolon | Kind::CloseBrace | Kind::End) {
            return self.at_semicolon().map(|()| outline);
        }
        loop {
            // Most operands are one token, directly before their mark.
            let after = self.after();
            let is_last = after.first() == Some(&b';');
            let is_alone = is_last || after.starts_with(b", ");
            if is_alone && self.kind == Kind::Name && !is_keyword(self.text()) {
                let (source, bytes) = (self.source, self.lexer.span());
                outline.add_name(self.text());
                if let Operand::Name(name) = self.next_arg() {
                    name.fill(source, bytes);
                }
            } else if is_alone && self.kind == Kind::Integer {
                outline.add_integer();
                let integer = self.integer_here()?;
                std::mem::forget(std::mem::replace(self.next_arg(), integer.into()));
            } else {
                let before = self.args.len();
                self.arg(lists)?;
                self.args[before..].iter().for_each(|arg| outline.add_arg(arg));
                if self.eat(Kind::Comma) {
                    continue;
                }
                return self.at_semicolon().map(|()| outline);
            }
            if is_last {
                return Ok(outline);
            }
            self.bump_with_mark(", ".len());
        }
    }

    /// Adds a blank name, to be filled or replaced where it lies. `push` would build the operand on the
    /// stack in small stores, and stall on copying it.
    #[inline(always)]
    fn next_arg(&mut self) -> &mut Operand {
        const BLANK: Arg =
            Arg { operand: Operand::Name(Name::BLANK), punctuation: Punctuation::Comma };
        let position = self.args.len();
        self.args.push(BLANK);
        &mut self.args[position].operand
    }

    #[inline]
    fn at_semicolon(&self) -> Result<()> {
        if self.kind == Kind::Semicolon { Ok(()) } else { Err(self.no_semicolon("`,` or `;`")) }
    }

    /// The error for operands that could not be read. After an instruction that takes none, what went
    /// wrong is the missing `;`.
    #[cold]
    fn unread(&mut self, error: Diagnostic, position: usize, head: Span) -> Diagnostic {
        self.args.clear();
        let forms = &self.matcher.heads[position].forms;
        let after = self.source.get(head.range().end..).unwrap_or_default();
        let ends_line = after.trim_start_matches([' ', '\t', '\r']).starts_with(['\n', '/']);
        if ends_line && !forms.is_empty() && forms.iter().all(|(_, form)| form.places.is_empty()) {
            return missing_semicolon(head);
        }
        error
    }

    /// The error for operands that no form takes.
    #[cold]
    fn unmatched(&mut self, index: &Index, position: usize, start: Span) -> Diagnostic {
        if self.kind != Kind::Semicolon {
            self.bump();
        }
        let (args, head) = (std::mem::take(&mut self.args), self.matcher.heads[position].words());
        let mut forms = self.matcher.heads[position].forms.iter().map(|(_, form)| form);
        if let Some(version) = self.version
            && let Some(form) =
                forms.find(|form| form.takes(&args, Outline::of(&args), !self.specials_shadowed))
        {
            return explain::removed(form, version, start.to(self.span));
        }
        if self.is_flooded() {
            return explain::briefly(index, &head, start.to(self.span));
        }
        explain::operands(index, &head, &args, start.to(self.span), !self.specials_shadowed)
    }

    /// Looks up a head that has modifiers after a blank or a comment.
    #[cold]
    fn spaced_head(&mut self, index: &'static Index, first: &str) -> usize {
        let mut text = format!("{first} ");
        while self.kind == Kind::Directive {
            text.push_str(self.text());
            self.bump();
        }
        self.matcher.look_up(index, &text)
    }
}

/// Reads an instruction without a guard. The generated `Parse` impls call this.
pub fn parse_instruction<I: Member>(parser: &mut Parser<'_>) -> Result<I> {
    if parser.kind == Kind::At {
        let error = parser.unexpected("an instruction");
        return Err(error.with_help("to read a guard too, parse a `Guarded` or a `Statement`"));
    }
    let head = parser.head()?;
    parser.instruction(head)
}
