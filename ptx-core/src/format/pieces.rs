//! A text as its tokens and comments.

use std::ops::Range;

use logos::{Lexer, Logos};

use super::marks::Start;
use crate::lexer::Kind;
use crate::tree::source_end;

/// ptxas takes it as a blank, but other programs take it as the end of the file. So it stays, as a comment does.
pub(super) const CTRL_Z: u8 = 0x1a;

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    /// `None` for a comment.
    pub(super) kind: Option<Kind>,
    pub(super) start: Option<Start>,
    /// What stands between the last piece and this one.
    pub(super) gap: Gap,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub(super) is_blank: bool,
    pub(super) line_breaks: u8,
    /// Whether the last of those is CRLF.
    pub(super) is_crlf: bool,
}

pub(super) struct Reader<'a> {
    lexer: Lexer<'a, Kind>,
    pieces: Vec<Piece<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        let mut lexer = Kind::lexer(source);
        lexer.bump(start);
        Self { lexer, pieces: Vec::new() }
    }

    /// The next pieces, through the token that ends at `end`. The end of the text is an empty piece.
    pub(super) fn up_to(&mut self, end: usize, mut marks: &[(usize, Start)]) -> &[Piece<'a>] {
        self.pieces.clear();
        while self.lexer.span().end < end {
            let (source, last) = (self.lexer.source(), self.lexer.span().end);
            let kind = self.lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Invalid));
            let at = if kind == Kind::End { source.len() } else { self.lexer.span().start };
            let gap = self.comments(last..at);
            let mut start = marks
                .first()
                .filter(|(from, _)| *from <= at && kind != Kind::Hash)
                .map(|(_, start)| *start);
            marks = &marks[usize::from(start.is_some())..];
            // The text of another language stays as it is, together with the words around it.
            if self.lexer.slice() == ".source_begin"
                && let Some(length) = source_end(self.lexer.remainder())
            {
                self.lexer.bump(length + ".source_end".len());
                start = Some(Start::Unbroken);
            }
            let text = if kind == Kind::Hash {
                self.lexer.slice().trim_ascii_end()
            } else {
                self.lexer.slice()
            };
            self.pieces.push(Piece { text, kind: Some(kind), start, gap });
            if kind == Kind::End {
                break;
            }
        }
        &self.pieces
    }

    /// Adds the comments in the text between two tokens, and gives the gap after them.
    fn comments(&mut self, mut between: Range<usize>) -> Gap {
        let (source, is_blank) = (self.lexer.source(), !between.is_empty());
        loop {
            let mut gap = Gap { is_blank, ..Gap::default() };
            while between.start < between.end
                && !matches!(source.as_bytes()[between.start], b'/' | CTRL_Z)
            {
                if source.as_bytes()[between.start] == b'\n' {
                    gap.line_breaks = gap.line_breaks.saturating_add(1);
                    gap.is_crlf = source.as_bytes()[..between.start].ends_with(b"\r");
                }

                between.start += 1;
            }
            if between.is_empty() {
                return gap;
            }
            let rest = &source[between.clone()];
            let length = match rest.strip_prefix("/*") {
                Some(inner) => inner.find("*/").map_or(rest.len(), |length| length + "/**/".len()),
                None if rest.as_bytes()[0] == CTRL_Z => {
                    rest.bytes().take_while(|byte| *byte == CTRL_Z).count()
                }
                None => rest.lines().next().map_or(rest.len(), str::len),
            };
            self.pieces.push(Piece { text: &rest[..length], kind: None, start: None, gap });
            between.start += length;
        }
    }
}
