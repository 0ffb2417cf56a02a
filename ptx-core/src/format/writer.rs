//! Putting tokens and comments on lines.

use super::atoms::Atom;
use super::marks::Start;
use super::spacing::Spacing;
use crate::text::Kind;

const WIDTH: usize = 100;
const INDENT: usize = 4;

/// A longer guard and head does not move the operands of its neighbours.
const WIDEST_ALIGNED: usize = 32;

pub(super) struct Writer {
    text: String,
    /// That of the last line break in the source.
    ending: &'static str,
    /// Where the current line starts in the text.
    line: usize,
    /// Whether nothing more may stand on it.
    is_full: bool,
    depth: usize,
    /// The column at which the current statement goes on in a new line, and whether it may be wrapped.
    continuation: usize,
    may_wrap: bool,
    /// The last blank on this line at which it can be wrapped.
    opening: Option<usize>,
    spacing: Spacing,
}

impl Writer {
    /// The source is copied up to `start`.
    pub(super) fn new(source: &str, start: usize) -> Self {
        let is_crlf = source.find('\n').is_some_and(|at| source[..at].ends_with('\r'));
        let mut text = String::with_capacity(source.len() + source.len() / 4);
        text += &source[..start];
        let (ending, spacing) = (ending(is_crlf), Spacing::default());
        Self {
            text,
            ending,
            line: start,
            is_full: false,
            depth: 0,
            continuation: 0,
            may_wrap: false,
            opening: None,
            spacing,
        }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    /// Writes an item, with the comments before it.
    pub(super) fn write(&mut self, mut pieces: &[Atom<'_>]) {
        // The instructions up to the next empty line have their operands in one column.
        let (mut aligned, mut left_in_run) = (0, 0);
        while !pieces.is_empty() {
            if left_in_run == 0 {
                (left_in_run, aligned) = run(pieces);
            }
            let (statement, rest) = pieces.split_at(statement_length(pieces));
            self.statement(statement, aligned);
            (pieces, left_in_run) = (rest, left_in_run - statement.len());
        }
    }

    fn statement(&mut self, pieces: &[Atom<'_>], aligned: usize) {
        let (leading, own) =
            pieces.split_at(pieces.iter().take_while(|piece| is_aside(piece)).count());
        let start = own[0].start.unwrap_or(Start::Directive);
        let inner = INDENT * (self.depth + usize::from(start == Start::Parameter));
        leading.iter().for_each(|piece| self.aside(piece, inner, true));

        self.depth -= usize::from(start == Start::Close);
        let indent =
            if matches!(start, Start::Label | Start::Close) { inner - INDENT } else { inner };
        self.depth += usize::from(start == Start::Open);
        self.note_ending(&own[0]);
        self.break_line(indent, own[0].gap.line_breaks > 1 && own[0].kind != Some(Kind::End));

        let (operands, head_width) =
            if start == Start::Instruction { head(own) } else { (usize::MAX, usize::MAX) };
        let is_aligned = head_width <= WIDEST_ALIGNED;
        self.continuation = indent + if is_aligned { aligned + 1 } else { INDENT };
        (self.may_wrap, self.spacing) = (start != Start::Unbroken, Spacing::default());
        let mut follows_comma = false;
        for (index, piece) in own.iter().enumerate() {
            let Some(kind) = piece.kind.filter(|kind| *kind != Kind::Hash) else {
                self.aside(piece, self.continuation, false);
                continue;
            };
            self.note_ending(piece);
            if index == operands {
                self.spacing = Spacing::default();
            }
            let is_spaced =
                self.spacing.before(kind, piece) || index > 0 && own[index - 1].kind.is_none();
            if self.is_full {
                self.break_line(self.continuation, false);
            } else if index == operands && is_aligned {
                self.pad(self.continuation.saturating_sub(self.column()).max(1));
            } else if is_spaced || index == operands {
                self.opening = if follows_comma || index == operands {
                    Some(self.text.len())
                } else {
                    self.opening
                };
                self.text.push(' ');
            }
            self.push(piece.text, kind == Kind::String);
            self.wrap();
            follows_comma = kind == Kind::Comma;
        }
    }

    /// A comment stays on the line of the token before it, or on one of its own. A line marker has its own.
    fn aside(&mut self, piece: &Atom<'_>, indent: usize, keeps_empty_line: bool) {
        self.note_ending(piece);
        let is_marker = piece.kind.is_some();
        if is_marker || self.is_full || piece.gap.line_breaks > 0 || self.column() == 0 {
            self.break_line(
                if is_marker { 0 } else { indent },
                keeps_empty_line && piece.gap.line_breaks > 1,
            );
        } else {
            self.text.push(' ');
        }
        self.push(piece.text, true);
        self.is_full = is_marker || piece.text.starts_with("//");
    }

    fn push(&mut self, text: &str, may_span_lines: bool) {
        if may_span_lines && let Some(at) = text.rfind('\n') {
            (self.line, self.opening) = (self.text.len() + at, None);
        }
        self.text += text;
    }

    fn wrap(&mut self) {
        if self.column() > WIDTH
            && self.may_wrap
            && let Some(at) = self.opening.take()
        {
            let rest = self.text.split_off(at);
            self.break_line(self.continuation, false);
            self.text += &rest[1..];
        }
    }

    /// At the start of the text it only indents.
    fn break_line(&mut self, indent: usize, leaves_one_empty: bool) {
        if self.column() > 0 {
            self.text += self.ending;
            self.text += if leaves_one_empty { self.ending } else { "" };
        }
        (self.line, self.is_full, self.opening) = (self.text.len(), false, None);
        self.pad(indent);
    }

    fn pad(&mut self, blanks: usize) {
        self.text.extend(std::iter::repeat_n(' ', blanks));
    }

    fn column(&self) -> usize {
        self.text.len() - self.line
    }

    fn note_ending(&mut self, piece: &Atom<'_>) {
        if piece.gap.line_breaks > 0 {
            self.ending = ending(piece.gap.is_crlf);
        }
    }
}

fn ending(is_crlf: bool) -> &'static str {
    if is_crlf { "\r\n" } else { "\n" }
}

/// A comment or a line marker.
fn is_aside(piece: &Atom<'_>) -> bool {
    matches!(piece.kind, None | Some(Kind::Hash))
}

/// How many pieces make up the next line of code, with the comments before it. A brace stands alone.
fn statement_length(pieces: &[Atom<'_>]) -> usize {
    let first = pieces.iter().take_while(|piece| is_aside(piece)).count();
    if pieces[first].start == Some(Start::Open) {
        return first + 1;
    }
    let rest = pieces[first + 1..].iter().take_while(|piece| piece.start.is_none()).count();
    let own = &pieces[..first + 1 + rest];
    own.len() - own.iter().rev().take_while(|piece| is_aside(piece)).count()
}

/// The pieces up to the next statement that an empty line precedes, and the widest head among them that is aligned.
fn run(pieces: &[Atom<'_>]) -> (usize, usize) {
    let (mut length, mut widest) = (0, 0);
    while length < pieces.len() {
        let statement = &pieces[length..][..statement_length(&pieces[length..])];
        let first = statement.iter().take_while(|piece| is_aside(piece)).count();
        if length > 0 && statement[..=first].iter().any(|piece| piece.gap.line_breaks > 1) {
            break;
        }
        if statement[first].start == Some(Start::Instruction)
            && let (_, width @ ..=WIDEST_ALIGNED) = head(&statement[first..])
        {
            widest = widest.max(width);
        }
        length += statement.len();
    }
    (length, widest)
}

/// The position of an instruction's first operand, and the width of the guard and the head before it. Without
/// operands, both are beyond any other.
fn head(instruction: &[Atom<'_>]) -> (usize, usize) {
    let mut names_left = 1 + usize::from(instruction[0].kind == Some(Kind::At));
    let (mut spacing, mut width) = (Spacing::default(), 0);
    for (index, piece) in instruction.iter().enumerate() {
        match piece.kind {
            None | Some(Kind::Hash) => {}
            Some(Kind::Semicolon) => break,
            Some(kind) if names_left == 0 && kind != Kind::Directive => return (index, width),
            Some(kind) => {
                names_left -= usize::from(matches!(kind, Kind::Name | Kind::Dotted));
                width += usize::from(spacing.before(kind, piece)) + piece.text.len();
            }
        }
    }
    (usize::MAX, usize::MAX)
}
