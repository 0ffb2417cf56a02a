//! Going on after an error.
//!
//! The faulty statement is scanned again from its start, knowing only brackets and line breaks, to find
//! where the next one begins. So each token is read at most twice, however many errors there are.

use logos::Logos;

use super::cursor::Parser;
use super::directives::keyword::Home;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::text::{Kind, Span, Spanned, source_end};
use crate::tree::Linkage;

/// The state of a parser that goes on after errors.
#[derive(Default)]
pub(crate) struct Recovery {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The errors so far, those that were drained included.
    pub(crate) errors: usize,
    /// Set by an error after which nothing more can be read.
    stopped: bool,
    /// Where the last unclosed block was found to end. The blocks around it end there too.
    unclosed_at: Option<usize>,
    /// Whether the text has more `{` than `}`, once that was asked.
    lacks_braces: Option<bool>,
}

impl Recovery {
    /// For a parser that notes warnings, and stops at its first error.
    pub(super) fn of_warnings() -> Self {
        Self { stopped: true, ..Self::default() }
    }
}

/// How many errors get a search for what was meant. That takes a hundred times as long as reading a
/// statement, and nobody reads that far.
const EXPLAINED: usize = 1000;

impl Parser<'_> {
    /// Notes an error if the parser is to go on, and else returns it.
    pub(crate) fn report(&mut self, error: Diagnostic) -> Result<()> {
        match &mut self.recovery {
            Some(recovery) if !recovery.stopped => {
                recovery.errors += 1;
                recovery.diagnostics.push(error);
                Ok(())
            }
            _ => Err(error),
        }
    }

    /// Whether there have been so many errors that further ones are only stated.
    pub(crate) fn is_flooded(&self) -> bool {
        self.recovery.as_ref().is_some_and(|recovery| recovery.errors >= EXPLAINED)
    }

    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        if let Some(recovery) = &mut self.recovery {
            recovery.diagnostics.push(warning);
        }
    }

    /// Makes this error the last.
    pub(crate) fn fatal(&mut self, error: Diagnostic) -> Diagnostic {
        if let Some(recovery) = &mut self.recovery {
            recovery.stopped = true;
        }
        error
    }

    /// Reports the error of what began at `start`, and returns where the parser stood.
    fn report_from(&mut self, error: Diagnostic, start: Span) -> Result<usize> {
        let before =
            self.hash_lines.partition_point(|line| line.range().start < start.range().start);
        self.refuse_preprocessor(before)?;
        if self.is_unterminated() && error.span().range().start == self.span.range().start {
            return Err(self.fatal(error));
        }
        self.report(error)?;
        Ok(self.span.range().start)
    }

    /// Whether a scan must stop here: the rest of the text is one comment or string, or nothing.
    fn is_exhausted(&self) -> bool {
        self.is_empty() || self.is_unterminated()
    }

    /// Reports that the `{` at `open` has no `}`.
    #[cold]
    pub(crate) fn unclosed(&mut self, open: Span) -> Result<()> {
        let here = self.span.range().start;
        if let Some(recovery) = &mut self.recovery
            && recovery.unclosed_at.replace(here) == Some(here)
        {
            return Ok(());
        }
        self.report(Diagnostic::error(Code::UnclosedBlock, open, "this `{` is never closed"))
    }

    /// Whether the misplaced statement at `start` is rather the module's next item, after a function
    /// that lacks its `}`. If so, the parser goes back to it.
    #[cold]
    pub(crate) fn is_past_function(&mut self, start: Span) -> bool {
        let word = &self.source[start.range()];
        let is_item = self.home(word) == Some(Home::Module)
            || matches!(word, ".func" | ".visible" | ".weak" | ".extern");
        let count = || {
            let balance = Kind::lexer(self.source).map_while(|kind| match kind {
                Ok(Kind::OpenBrace) => Some(1),
                Ok(Kind::CloseBrace) => Some(-1),
                Ok(Kind::OpenComment) => None,
                _ => Some(0_i64),
            });
            balance.sum::<i64>() > 0
        };
        let past = is_item
            && match &mut self.recovery {
                Some(recovery) => *recovery.lacks_braces.get_or_insert_with(count),
                None => count(),
            };
        if past {
            self.rewind(start);
        }
        past
    }

    fn rewind(&mut self, start: Span) {
        self.seek(start.range().start);
    }

    /// Passes over the faulty statement that began at `start`.
    #[cold]
    pub(crate) fn recover_statement(&mut self, error: Diagnostic, start: Span) -> Result<()> {
        let reached = self.report_from(error, start)?;
        if self.last.range().start >= start.range().start && &self.source[self.last.range()] == ";"
        {
            return Ok(());
        }
        self.rewind(start);
        let (mut braces, mut parens) = (0_u32, 0_u32);
        loop {
            let previous = self.kind;
            self.bump();
            match previous {
                Kind::Semicolon => break,
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces = braces.saturating_sub(1),
                Kind::OpenParen => parens += 1,
                Kind::CloseParen => parens = parens.saturating_sub(1),
                _ => {}
            }
            let ends = match self.kind {
                _ if self.is_exhausted() => true,
                _ if self.span.range().start < reached => false,
                Kind::OpenBrace => self.opens_block(previous),
                // An operand's `}` whose `{` is missing has the rest of the instruction after it.
                Kind::CloseBrace => {
                    (braces == 0 || self.starts_line() && previous != Kind::Integer)
                        && !matches!(
                            self.next_kind(),
                            Kind::Comma | Kind::Semicolon | Kind::Pipe | Kind::CloseBracket
                        )
                }
                _ => braces + parens == 0 && self.starts_line() && self.starts_statement(previous),
            };
            if ends {
                break;
            }
        }
        self.excuse_cut();
        Ok(())
    }

    /// A text that ends within a faulty statement has had its error, and needs none for its blocks.
    fn excuse_cut(&mut self) {
        let end = self.is_empty().then_some(self.span.range().start);
        if let Some(recovery) = self.recovery.as_mut().filter(|_| end.is_some()) {
            recovery.unclosed_at = end;
        }
    }

    /// Whether the `{` here starts statements, rather than a vector or initial values.
    fn opens_block(&self, previous: Kind) -> bool {
        if matches!(previous, Kind::Comma | Kind::Assign | Kind::OpenBrace) {
            return false;
        }
        let mut ahead = self.ahead();
        match (ahead.next(), ahead.next()) {
            (Some((Kind::Directive | Kind::At, _)), _) => true,
            (Some((Kind::Name | Kind::Dotted, word)), Some((next, _))) => {
                !word.starts_with('%') && !matches!(next, Kind::Comma | Kind::CloseBrace)
            }
            _ => self.starts_line(),
        }
    }

    /// Whether the token here, which is the first of its line, is likely to start a statement.
    fn starts_statement(&self, previous: Kind) -> bool {
        match self.kind {
            Kind::At => true,
            Kind::Directive => self.home(self.text()).is_some(),
            Kind::Name | Kind::Dotted => match self.next_kind() {
                Kind::Colon => true,
                Kind::Comma => false,
                Kind::Semicolon => previous != Kind::Comma && !self.text().starts_with('%'),
                _ => !self.text().starts_with('%'),
            },
            _ => false,
        }
    }

    /// Passes over the faulty line of a section that began at `start`.
    #[cold]
    pub(crate) fn recover_line(&mut self, error: Diagnostic, start: Span) -> Result<()> {
        self.report_from(error, start)?;
        if self.span.range() == start.range() {
            self.bump();
        }
        let starts_entry = |parser: &Self| {
            matches!(parser.kind, Kind::Directive | Kind::Name) && parser.starts_line()
        };
        while !(self.is_exhausted() || self.kind == Kind::CloseBrace || starts_entry(self)) {
            self.bump();
        }
        self.excuse_cut();
        Ok(())
    }

    /// Passes over the faulty item that began at `start`. For a function it stops at the body, if there
    /// is one, and returns `true`.
    #[cold]
    pub(crate) fn recover_item(&mut self, error: Diagnostic, start: Span) -> Result<bool> {
        // Statements outside a function mean that it was closed too early. The rest of it is passed over.
        let in_body = error.kind() == Code::Misplaced && error.span().range() == start.range();
        let reached = self.report_from(error, start)?;
        self.rewind(start);
        let is_function = self.starts_function();
        let (mut braces, mut parens) = (0_u32, 0_u32);
        loop {
            let (previous, word) = (self.kind, self.text());
            match previous {
                Kind::OpenBrace if is_function && self.span.range().start >= reached => {
                    return Ok(true);
                }
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces = braces.saturating_sub(1),
                Kind::OpenParen => parens += 1,
                Kind::CloseParen => parens = parens.saturating_sub(1),
                _ => {}
            }
            match source_end(if word == ".source_begin" { self.lexer.remainder() } else { "" }) {
                Some(length) => self.seek(self.span.range().end + length),
                None if word == ".source_begin" => self.seek(self.lexer.source().len()),
                None => drop(self.bump()),
            }
            if self.is_exhausted() {
                return Ok(false);
            }
            let is_fresh =
                self.starts_line() || matches!(previous, Kind::Semicolon | Kind::CloseBrace);
            let continues = Linkage::from_word(word).is_some() || word == "@@DWARF";
            if self.span.range().start < reached || !is_fresh || continues || !self.starts_item() {
                continue;
            }
            let next = self.text();
            let is_local =
                matches!(next, ".reg" | ".param" | ".local" | ".shared" | ".pragma" | ".align");
            let is_outermost = self.home(next) == Some(Home::Module) || next == ".visible";
            if is_outermost || (braces + parens == 0 && !(is_local && (in_body || is_function))) {
                return Ok(false);
            }
        }
    }
}
