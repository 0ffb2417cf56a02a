//! Whole modules: the entry points, and the order of the header.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;

use super::cursor::Parser;
use super::other_formats;
use super::parse_trait::Parse;
use super::recovery::Recovery;
use crate::InstructionSet;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::TargetOption;
use crate::text::{LineIndex, Span};
use crate::tree::{Item, LineMarker, Module};

/// Parses a module whose instructions are of the set `I`.
///
/// ```
/// use ptx_instructions::{parse_as, ptx};
///
/// #[ptx("acme.wait n;")]
/// pub struct Wait;
///
/// #[ptx]
/// pub enum Acme {
///     Wait(Wait),
/// }
///
/// let module = parse_as::<Acme>(".version 9.0 .target sm_90 .entry k() { acme.wait 1; }")?;
/// assert_eq!(module.kernels().count(), 1);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
///
/// # Errors
/// The first fault in the text. [`parse_recovering_as`] gives all of them.
pub fn parse_as<I: InstructionSet>(source: &str) -> Result<Module<I>> {
    Parser::new(source).parse()
}

/// Parses a module whose instructions are of the set `I`, and goes on after each faulty statement.
pub fn parse_recovering_as<I: InstructionSet>(source: &str) -> Recovered<I> {
    items_as(source).recovering().gather()
}

/// For the tests that hold the byte reader to the parser proper: the result without it, the result with
/// it, and how many bytes it took.
pub fn parse_both_ways<I: InstructionSet>(source: &str) -> (Recovered<I>, Recovered<I>, usize) {
    let [mut without, mut with] = [(); 2].map(|()| items_as(source).recovering());
    without.parser.read_as_bytes = None;
    (without.gather(), with.gather(), with.parser.read_as_bytes.unwrap_or(0))
}

/// Parses a module one top-level item at a time, so that only the text and one function's tree need
/// to be in memory.
pub fn items_as<I: InstructionSet>(source: &str) -> Items<'_, I> {
    Items::new(Parser::new(source), Stage::Unread)
}

/// A tree, together with all that was wrong in its text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recovered<I> {
    /// The module, without the statements and items that have errors.
    pub module: Module<I>,
    /// The errors and warnings, in source order and with their lines and columns.
    pub diagnostics: Vec<Diagnostic>,
}

impl<I> Recovered<I> {
    /// Whether any diagnostic is an error, so that the module is incomplete.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// The top-level items of a module, each parsed when it is asked for. It ends after the first error.
#[must_use = "nothing is parsed until the items are asked for"]
pub struct Items<'a, I> {
    pub(super) parser: Parser<'a>,
    reader: Reader,
    /// Made for the first diagnostic.
    lines: Option<LineIndex>,
    reports: VecDeque<Diagnostic>,
    set: PhantomData<fn() -> I>,
}

impl<'a, I> Items<'a, I> {
    fn new(parser: Parser<'a>, stage: Stage) -> Self {
        let reader = Reader { stage, ..Reader::default() };
        Self { parser, reader, lines: None, reports: VecDeque::new(), set: PhantomData }
    }

    pub(super) fn after_header(parser: Parser<'a>) -> Self {
        Self::new(parser, Stage::AfterHeader)
    }

    /// Whether all that stands before this byte has been given.
    pub(super) fn has_reached(&self, at: usize) -> bool {
        let waits = !(self.parser.hash_lines.is_empty()
            && self.reader.markers.is_empty()
            && self.reports.is_empty());
        self.reader.stage != Stage::Unread && !waits && self.parser.span.range().start >= at
    }

    /// Whether the next item starts at this byte, and the header is whole.
    pub(super) fn is_before_item(&self, at: usize) -> bool {
        self.has_reached(at)
            && self.parser.span.range().start == at
            && self.reader.stage == Stage::AfterHeader
    }

    /// Makes the iterator go on after a faulty statement. It then gives every error, and also every
    /// warning, as an `Err` just after the item in which it stands.
    pub fn recovering(mut self) -> Self {
        self.parser.recovery.get_or_insert_with(Recovery::default);
        self
    }
}

impl<I: InstructionSet> Items<'_, I> {
    /// Only the errors and warnings, as [`recovering`](Self::recovering) gives them. This is the quickest
    /// way to judge the syntax of a text, since an instruction that is accepted is not kept.
    pub fn diagnostics(mut self) -> impl Iterator<Item = Diagnostic> {
        self.parser.keeps_instructions = false;
        self.recovering().filter_map(Result::err)
    }

    pub(super) fn step(&mut self) -> Result<Option<Item<I>>> {
        self.reader.step(&mut self.parser)
    }

    fn gather(&mut self) -> Recovered<I> {
        let mut diagnostics = Vec::new();
        let module =
            self.filter_map(|item| item.map_err(|each| diagnostics.push(each)).ok()).collect();
        Recovered { module, diagnostics }
    }
}

impl<I: InstructionSet> Iterator for Items<'_, I> {
    type Item = Result<Item<I>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.reports.is_empty() && self.reader.stage != Stage::Done {
            let step = self.step();
            if let Some(recovery) = &mut self.parser.recovery {
                self.reports.extend(recovery.diagnostics.drain(..));
            }
            let item = step.unwrap_or_else(|fatal| {
                self.reader.stage = Stage::Done;
                self.reports.push_back(fatal);
                None
            });
            if !self.reports.is_empty() {
                let lines =
                    self.lines.get_or_insert_with(|| LineIndex::new(self.parser.lexer.source()));
                Diagnostic::locate_in(self.reports.make_contiguous(), lines);
            }
            if item.is_some() {
                return item.map(Ok);
            }
        }
        self.reports.pop_front().map(Err)
    }
}

impl<I: InstructionSet> std::iter::FusedIterator for Items<'_, I> {}

impl<I> fmt::Debug for Items<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Items").field("parser", &self.parser).finish_non_exhaustive()
    }
}

impl<I: InstructionSet> Parse for Module<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let (mut reader, mut items) = (Reader::default(), Vec::new());
        while reader.stage != Stage::Done {
            items.extend(reader.step(parser)?);
        }
        Ok(items.into_iter().collect())
    }
}

/// How far a module has been read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Unread,
    Start,
    AfterVersion,
    AfterTarget,
    AfterHeader,
    Done,
}

#[derive(Default)]
struct Reader {
    stage: Stage,
    /// Whether a part of the header was found missing. Its turning up late is then no second error.
    incomplete: bool,
    markers: VecDeque<Box<LineMarker>>,
}

impl Reader {
    /// Reads on, to the end of an item at most. `None` for a faulty one that was passed over.
    fn step<I: InstructionSet>(&mut self, parser: &mut Parser<'_>) -> Result<Option<Item<I>>> {
        parser.set = Some(I::__set().index());
        self.before_item(parser)?;
        if let Some(marker) = self.markers.pop_front() {
            return Ok(Some(Item::LineMarker(marker)));
        }
        if parser.is_empty() {
            return self.finish(parser).map(|()| None);
        }
        let start = parser.span;
        match self.advance(parser).and_then(|()| parser.item()) {
            Ok(item) => Ok(Some(item)),
            Err(error) => {
                // The body of a function with a faulty signature has errors of its own.
                if parser.recover_item(error, start)? {
                    parser.block::<I>()?;
                }
                Ok(None)
            }
        }
    }

    fn before_item(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        if self.stage == Stage::Unread {
            self.stage = Stage::Start;
            parser.within_size_limit()?;
            if parser.text() != ".version" {
                let is_blank = parser.is_empty() && parser.hash_lines.is_empty();
                other_formats::refuse(parser.source, is_blank)?;
            }
            if parser.source.starts_with('\u{feff}') {
                let message = "ptxas refuses a file that starts with a byte order mark";
                let warning = Diagnostic::warning(Code::Encoding, Span::default(), message);
                parser.warn(warning.with_help("save it as UTF-8 without one"));
            }
        }
        parser.line_markers(0, &mut |marker| self.markers.push_back(marker))
    }

    /// Holds the item that starts here to the order `.version`, `.target`, `.address_size`, the rest.
    fn advance(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        use Stage::{AfterHeader, AfterTarget, AfterVersion, Start};
        let (word, stage) = (parser.text(), self.stage);
        let (latest, next, rule) = match word {
            ".version" => (Start, AfterVersion, "stands once, at the start of the module"),
            ".target" => (AfterTarget, AfterTarget, "stands directly after `.version`"),
            ".address_size" => (AfterTarget, AfterHeader, "stands once, directly after `.target`"),
            // Text that is no item gets an error of its own, and may be a misspelt part of the header.
            _ if stage < AfterTarget && !parser.starts_item() => {
                self.incomplete = true;
                self.stage = if stage == Start { AfterVersion } else { AfterTarget };
                return Ok(());
            }
            _ if !parser.starts_item() => return Ok(()),
            _ => (AfterHeader, AfterHeader, ""),
        };
        if stage > latest && !self.incomplete {
            return Err(Diagnostic::error(Code::Header, parser.span, format!("`{word}` {rule}")));
        }
        self.stage = stage.max(next);
        let skipped = if next == AfterHeader { AfterTarget } else { AfterVersion };
        if stage < skipped && word != ".version" {
            return self.missing(parser, stage, parser.span);
        }
        let first = || parser.ahead().next().map_or("", |(_, text)| text);
        if word == ".target" && stage < AfterTarget && TargetOption::from_word(first()).is_some() {
            let message =
                format!("an architecture such as sm_90 comes before the option {}", first());
            return Err(Diagnostic::error(Code::Header, parser.span, message));
        }
        Ok(())
    }

    fn missing(&mut self, parser: &mut Parser<'_>, stage: Stage, span: Span) -> Result<()> {
        let message = match stage {
            Stage::Start => "a module starts with a version, such as `.version 9.0`",
            _ => "a target such as `.target sm_90` must follow `.version`",
        };
        if std::mem::replace(&mut self.incomplete, true) {
            return Ok(());
        }
        parser.report(Diagnostic::error(Code::Header, span, message))
    }

    fn finish(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        let stage = std::mem::replace(&mut self.stage, Stage::Done);
        if stage < Stage::AfterTarget {
            self.missing(parser, stage, parser.last)?;
        }
        let end = parser.lexer.source().len();
        if end < parser.source.len() {
            let message = "ptxas refuses a file that ends in a NUL byte";
            let warning = Diagnostic::warning(Code::Encoding, Span::new(end..end + 1), message);
            parser.warn(warning.with_help("leave out the terminator when you save a C string"));
        }
        Ok(())
    }
}

impl Parser<'_> {
    pub(super) fn within_size_limit(&self) -> Result<()> {
        if self.source.len() <= Self::MAX_BYTES {
            return Ok(());
        }
        let message = format!("the text is longer than the limit of {} bytes", Self::MAX_BYTES);
        Err(Diagnostic::error(Code::Limit, Span::default(), message))
    }
}
