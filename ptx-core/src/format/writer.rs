//! Putting tokens and comments on lines.

use super::atoms::Atom;
use super::comments::{Comment, Role, arranged};
use super::continuation::{Continuation, INDENT};
use super::marks::Start;
use super::spacing::Spacing;
use crate::text::Kind;

const WIDTH: usize = 100;

/// A longer guard and head does not move the operands of its neighbours.
const WIDEST_ALIGNED: usize = 32;

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    /// That of the last line break in the source.
    ending: &'static str,
    line: Line,
    depth: usize,
    continuation: Continuation,
    comments: Vec<Comment>,
    /// The number of the lines whose trailing comments share a column: those between empty lines and braces.
    group: usize,
    /// The column in the source of the comment that ends the line above, if the next may go on with it.
    remark: Option<usize>,
}

/// The line that is being written.
#[derive(Default)]
struct Line {
    /// Its first byte in the text.
    start: usize,
    indent: usize,
    has_code: bool,
    /// Whether nothing more may stand on it.
    is_full: bool,
    is_of_brace: bool,
    /// Whether it starts within a comment, so that its columns are not yet known.
    is_adrift: bool,
    /// The last blank at which it can be wrapped, and the column at which it then goes on.
    opening: Option<(usize, usize)>,
    /// The first of the comments that no code follows so far, and what it is if none does.
    last_comments: Option<(usize, Role)>,
}

impl Writer {
    /// The source is copied up to `start`.
    pub(super) fn new(source: &str, start: usize) -> Self {
        let is_crlf = source.find('\n').is_some_and(|at| source[..at].ends_with('\r'));
        let mut text = String::with_capacity(source.len() + source.len() / 4);
        text += &source[..start];
        let line = Line { start, ..Line::default() };
        Self { text, ending: ending(is_crlf), line, ..Self::default() }
    }

    pub(super) fn finish(self) -> String {
        arranged(self.text, &self.comments)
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
        let indent =
            if matches!(start, Start::Label | Start::Close) { inner - INDENT } else { inner };
        // A comment just before a parameter is about that one.
        let mut leads = start == Start::Parameter
            && pieces[..=leading.len()].iter().all(|piece| piece.gap.line_breaks == 0);
        for piece in leading {
            let is_of_label = start == Start::Label && piece.columns.0 <= piece.columns.1;
            let breaks = std::mem::take(&mut leads) || self.starts_line(piece);
            self.aside(piece, breaks.then_some(if is_of_label { indent } else { inner }), true);
        }

        self.depth =
            self.depth + usize::from(start == Start::Open) - usize::from(start == Start::Close);
        self.note_ending(&own[0]);
        let is_brace = matches!(start, Start::Open | Start::Close);
        if own[0].is_joined {
            self.text.push(' ');
        } else {
            self.break_line(indent, own[0].gap.line_breaks > 1 && own[0].kind != Some(Kind::End));
            self.group += usize::from(is_brace);
        }
        self.line.is_of_brace = is_brace;
        self.tokens(own, start, aligned);
    }

    /// Writes a statement from its first token on. `aligned` is the widest head around it.
    fn tokens(&mut self, own: &[Atom<'_>], start: Start, aligned: usize) {
        let (operands, head_width) =
            if start == Start::Instruction { head(own) } else { (usize::MAX, usize::MAX) };
        let (indent, is_aligned) = (self.line.indent, head_width <= WIDEST_ALIGNED);
        let further = match start {
            Start::Parameter => 0,
            _ if is_aligned => aligned + 1,
            _ => INDENT,
        };
        self.continuation = Continuation::new(indent, indent + further);

        let opens_table =
            |piece: &Atom<'_>| matches!(piece.kind, Some(Kind::Assign | Kind::OpenBrace));
        let list = own.iter().position(opens_table).map_or(operands, |at| operands.min(at + 1));
        let keeps_break = |index: usize| {
            let is_in_list = index >= list && own[index].kind != Some(Kind::Semicolon);
            own[index].gap.line_breaks > 0
                && index > 0
                && start != Start::Unbroken
                && (is_in_list || matches!(own[index - 1].kind, None | Some(Kind::Comma)))
        };
        // A writer who has broken a list has chosen all its lines.
        let may_wrap = start != Start::Unbroken
            && !(0..own.len()).any(|index| own[index].is_joined || keeps_break(index));

        let (mut spacing, mut follows_comma, mut may_move) = (Spacing::of(own), false, false);
        for (index, piece) in own.iter().enumerate() {
            let Some(kind) = piece.kind.filter(|kind| *kind != Kind::Hash) else {
                let breaks = self.starts_line(piece);
                let column = breaks.then(|| self.continuation.line_break(None, self.line.indent));
                self.aside(piece, column, index >= list);
                continue;
            };
            self.note_ending(piece);
            if index == operands {
                spacing.restart();
            }
            let follows_comment = index > 0 && own[index - 1].kind.is_none();
            let is_spaced = spacing.before(kind, piece)
                || (follows_comment && !matches!(kind, Kind::Comma | Kind::Semicolon));
            if self.line.is_full || keeps_break(index) {
                let column = self.continuation.line_break(Some(kind), self.line.indent);
                self.break_line(column, index >= list && piece.gap.line_breaks > 1);
            } else if index == operands && is_aligned {
                self.pad(self.continuation.column().saturating_sub(self.column()).max(1));
            } else if is_spaced || index == operands {
                // Wrapping after a comment would part it from the value that it leads.
                if (follows_comma || index == operands) && !follows_comment {
                    self.line.opening = Some((self.text.len(), self.continuation.column()));
                }
                self.text.push(' ');
            }
            self.push(piece.text, kind == Kind::String);
            (self.line.has_code, self.line.last_comments) = (true, None);
            if may_wrap {
                self.wrap();
            }
            follows_comma = kind == Kind::Comma;
            may_move |= follows_comma || follows_comment;
            self.continuation.pass(kind, (!may_move).then(|| self.column()));
        }
    }

    /// A comment stays on the line of the token before it, or on one of its own. A line marker has its own.
    fn starts_line(&self, aside: &Atom<'_>) -> bool {
        aside.kind.is_some() || self.line.is_full || aside.gap.line_breaks > 0 || self.column() == 0
    }

    /// Writes a comment or a line marker, in a new line if it is given a column.
    fn aside(&mut self, piece: &Atom<'_>, column: Option<usize>, keeps_empty_line: bool) {
        self.note_ending(piece);
        let (is_marker, (own, next)) = (piece.kind.is_some(), piece.columns);
        let mut role = Role::Plain;
        if let Some(column) = column {
            let follows_empty_line = keeps_empty_line && piece.gap.line_breaks > 1;
            self.break_line(if is_marker { 0 } else { column }, follows_empty_line);
            if self.remark == Some(own) && own != next && !follows_empty_line {
                role = Role::Continued;
            }
        } else {
            self.text.push(' ');
            if self.line.has_code && !self.line.is_adrift {
                role = Role::Trailing(self.group);
            }
        }
        let start = self.text.len();
        self.push(piece.text, true);
        self.line.is_full = is_marker || piece.text.starts_with("//");
        if !is_marker {
            self.line.last_comments.get_or_insert((self.comments.len(), role));
            self.comments.push(Comment {
                bytes: start..self.text.len(),
                column: own,
                role: Role::Plain,
            });
        }
    }

    fn push(&mut self, text: &str, may_span_lines: bool) {
        self.text += text;
        if may_span_lines && text.contains('\n') {
            // Its last line may still move, so what follows is measured from its end.
            (self.line.start, self.line.opening) = (self.text.len() - 1, None);
            self.line.is_adrift = true;
        }
    }

    fn wrap(&mut self) {
        if self.column() > WIDTH
            && let Some((at, column)) = self.line.opening.take()
        {
            // These are on one line and before code, so nothing more is done with them.
            while self.comments.pop_if(|comment| comment.bytes.start > at).is_some() {}
            let rest = self.text.split_off(at);
            self.break_line(column, false);
            self.text += &rest[1..];
            self.line.has_code = true;
        }
    }

    /// At the start of the text it only indents.
    fn break_line(&mut self, indent: usize, leaves_one_empty: bool) {
        if self.column() > 0 {
            self.text += self.ending;
            self.text += if leaves_one_empty { self.ending } else { "" };
        }
        self.remark = None;
        if let Some((first, role)) =
            self.line.last_comments.filter(|(_, role)| *role != Role::Plain)
        {
            self.comments[first].role = role;
            self.remark = Some(self.comments[first].column);
        }
        self.group += usize::from(leaves_one_empty || self.line.is_of_brace);
        self.line = Line { start: self.text.len(), indent, ..Line::default() };
        self.pad(indent);
    }

    fn pad(&mut self, blanks: usize) {
        self.text.extend(std::iter::repeat_n(' ', blanks));
    }

    fn column(&self) -> usize {
        self.text.len() - self.line.start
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
/// operands both are beyond any other, and so is the width if they start in a line of their own.
fn head(instruction: &[Atom<'_>]) -> (usize, usize) {
    let mut names_left = 1 + usize::from(instruction[0].kind == Some(Kind::At));
    let (mut spacing, mut width) = (Spacing::default(), 0);
    for (index, piece) in instruction.iter().enumerate() {
        match piece.kind {
            None | Some(Kind::Hash) => {}
            Some(Kind::Semicolon) => break,
            Some(kind) if names_left == 0 && kind != Kind::Directive => {
                let is_apart = piece.gap.line_breaks > 0;
                return (index, if is_apart { usize::MAX } else { width });
            }
            Some(kind) => {
                names_left -= usize::from(matches!(kind, Kind::Name | Kind::Dotted));
                width += usize::from(spacing.before(kind, piece)) + piece.text.len();
            }
        }
    }
    (usize::MAX, usize::MAX)
}
