//! Where a statement goes on after a line break.

use crate::text::Kind::{self, *};

pub(super) const INDENT: usize = 4;

/// The rows of a table stand under its first value, unless that is further right.
const FURTHEST_TABLE: usize = 48;

/// The columns for the further lines of one statement.
#[derive(Default)]
pub(super) struct Continuation {
    /// That of the statement itself.
    statement: usize,
    /// That of a line outside all brackets.
    plain: usize,
    /// For each open bracket, the column of what it holds, and that of its partner.
    brackets: Vec<(usize, usize)>,
    last: Option<Kind>,
}

impl Continuation {
    pub(super) fn new(statement: usize, plain: usize) -> Self {
        Self { statement, plain, ..Self::default() }
    }

    /// The column for a value.
    pub(super) fn column(&self) -> usize {
        self.brackets.last().map_or(self.plain, |(inner, _)| *inner)
    }

    /// The column for a line that starts with this token or a comment, after a line with this indentation.
    pub(super) fn line_break(&mut self, next: Option<Kind>, indent: usize) -> usize {
        // What a bracket at the end of a line holds is indented, as in a block.
        if matches!(self.last, Some(OpenBrace | OpenParen | OpenBracket))
            && let Some(columns) = self.brackets.last_mut()
        {
            (*columns, self.last) = ((indent + INDENT, indent), None);
        }
        match (next, self.brackets.last()) {
            (Some(CloseBrace | CloseParen | CloseBracket), Some((_, outer))) => *outer,
            (Some(OpenBrace), _) if self.last == Some(Assign) => self.statement,
            _ => self.column(),
        }
    }

    /// Moves past a token. `end` is the column after it, if no wrapping can change that.
    pub(super) fn pass(&mut self, kind: Kind, end: Option<usize>) {
        match (kind, end) {
            (OpenBrace, Some(end @ ..=FURTHEST_TABLE)) if self.last == Some(Assign) => {
                self.brackets.push((end, self.statement))
            }
            (OpenBrace | OpenParen | OpenBracket, _) => {
                self.brackets.push((self.column(), self.column()))
            }
            (CloseBrace | CloseParen | CloseBracket, _) => _ = self.brackets.pop(),
            _ => {}
        }
        self.last = Some(kind);
    }
}
