//! Instructions: the head is looked up in a cache, and the operands choose among its forms.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Parser;
use crate::declaration::head::HeadWords;
use crate::declaration::set::Index;
use crate::declaration::table::{MAX_FIELDS, Shape};
use crate::declaration::{Arg, Form, Match, Member, Outline};
use crate::diagnostic::Result;
use crate::lexer::{Kind, words};
use crate::{Guard, Operand, Span, explain};

/// The first token of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
}

/// What the parser remembers between instructions.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    /// The set that the cache is for.
    index: Option<&'static Index>,
    /// A module has few distinct heads. The value is a position in `candidates`.
    heads: FxHashMap<Cow<'a, str>, usize>,
    candidates: Vec<Candidates>,
    /// The operands of the current instruction.
    args: Vec<Arg>,
}

/// The legal forms of one head, in order of priority.
struct Candidates {
    forms: Vec<(&'static [u16], Form)>,
    /// Whether some line takes the head, even if a rule then refuses it.
    known: bool,
    /// Whether parentheses hold lists.
    lists: bool,
}

impl<'a> Matcher<'a> {
    /// `text` has one blank where the head's first token ends, if others follow.
    #[inline]
    fn look_up(&mut self, index: &'static Index, text: &Cow<'a, str>) -> usize {
        if !self.index.is_some_and(|cached| std::ptr::eq(cached, index)) {
            *self = Self { index: Some(index), ..Self::default() };
        }
        match self.heads.get(&**text) {
            Some(position) => *position,
            None => self.add(index, text.clone()),
        }
    }

    #[cold]
    fn add(&mut self, index: &'static Index, text: Cow<'a, str>) -> usize {
        let head = head_words(&text);
        let (mut forms, mut known) = (Vec::new(), false);
        for (entry, line, values) in index.matches(&head) {
            let legal = Form::all(entry.declaration, line, &values, &|_, broken| !broken);
            forms.extend(legal.into_iter().map(|form| (entry.path.as_slice(), form)));
            known = true;
        }
        let mut pieces = index.lines(head.words[0]).flat_map(|(.., line)| line.pieces);
        let lists = pieces.any(|piece| piece.shape == Shape::List);
        self.candidates.push(Candidates { forms, known, lists });
        self.heads.insert(text, self.candidates.len() - 1);
        self.candidates.len() - 1
    }
}

fn head_words(text: &str) -> HeadWords<'_> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    HeadWords { words: words(first).chain(words(rest)).collect(), unbroken: words(first).count() }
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
        let mut text = Cow::Borrowed(head.text);
        let (path, mut found) = self.match_instruction(I::__set().index(), &mut text, head.span)?;
        Ok(I::__build(path, &mut found))
    }

    fn match_instruction<'m>(
        &'m mut self,
        index: &'static Index,
        text: &'m mut Cow<'a, str>,
        start: Span,
    ) -> Result<(&'static [u16], Match<'m>)> {
        if self.kind == Kind::Directive {
            self.spaced_modifiers(text.to_mut());
        }
        let head_span = self.since(start);
        let position = self.matcher.look_up(index, text);
        let Candidates { known, lists, .. } = self.matcher.candidates[position];
        if !known && index.unknown.is_none() {
            return Err(explain::head(index, &head_words(text), self.source, head_span));
        }

        let mut args = std::mem::take(&mut self.matcher.args);
        // The last instruction left sinks in place of the operands that it took, and those own nothing.
        while let Some(arg) = args.pop() {
            if matches!(arg.operand, Operand::Sink(_)) {
                std::mem::forget(arg);
            }
        }
        if !matches!(self.kind, Kind::Semicolon | Kind::CloseBrace | Kind::End) {
            self.args(&mut args, lists).map_err(|error| self.blame_head(error, position, head_span))?;
        }
        if self.kind != Kind::Semicolon {
            let error = self.semicolon("`,` or `;`").expect_err("this is no semicolon");
            return Err(self.blame_head(error, position, head_span));
        }
        let (span, by_spelling) = (start.to(self.span), !self.specials_shadowed);
        let (forms, outline) = (&self.matcher.candidates[position].forms, Outline::of_args(&args));
        let chosen = forms.iter().position(|(_, form)| form.takes(&args, outline, by_spelling));
        if chosen.is_none() && known {
            return Err(explain::operands(index, &head_words(text), &args, span, by_spelling));
        }
        // Only now, so that after any error the `;` is still ahead.
        self.bump();

        self.matcher.args = args;
        let Matcher { candidates, args, .. } = &mut self.matcher;
        let (path, values, positions) = match chosen.map(|form| &candidates[position].forms[form]) {
            Some((path, form)) => (*path, &form.values, &form.positions),
            None => (index.unknown.as_deref().unwrap_or_default(), &[0; MAX_FIELDS], &[None; MAX_FIELDS]),
        };
        Ok((path, Match { head: text, values, positions, args, span }))
    }

    /// After an instruction that takes no operands, what went wrong is the missing `;`.
    #[cold]
    fn blame_head(&self, error: crate::Diagnostic, position: usize, head: Span) -> crate::Diagnostic {
        let forms = &self.matcher.candidates[position].forms;
        let after = self.source.get(head.range().end..).unwrap_or_default();
        let ends_line = after.trim_start_matches([' ', '\t', '\r']).starts_with(['\n', '/']);
        if ends_line && !forms.is_empty() && forms.iter().all(|(_, form)| form.places.is_empty()) {
            return super::cursor::missing_semicolon(head);
        }
        error
    }

    /// Appends the modifiers that stand after a blank or a comment.
    #[cold]
    fn spaced_modifiers(&mut self, text: &mut String) {
        text.push(' ');
        while self.kind == Kind::Directive {
            text.push_str(self.text());
            self.bump();
        }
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
