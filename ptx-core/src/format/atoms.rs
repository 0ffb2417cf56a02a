//! A text as its tokens and comments.

use super::comments::column_after;
use super::marks::Start;
use super::signature::join_remarked_lines;
use crate::text::{Kind, Lexeme, Lexer, Spanned, TokenKind};

/// ptxas takes it as a blank, but other programs take it as the end of the file. So it stays, as a comment does.
pub(super) const CTRL_Z: u8 = 0x1a;

#[derive(Clone, Copy)]
pub(super) struct Atom<'a> {
    pub(super) text: &'a str,
    /// `None` for a comment.
    pub(super) kind: Option<Kind>,
    pub(super) start: Option<Start>,
    /// What stands between the last piece and this one.
    pub(super) gap: Gap,
    /// Whether it stays on the line before, where a line would start with it.
    pub(super) is_joined: bool,
    /// For a comment: its column in the source, and that of the next token.
    pub(super) columns: (usize, usize),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub(super) is_blank: bool,
    pub(super) line_breaks: u8,
    /// Whether the last of those is CRLF.
    pub(super) is_crlf: bool,
}

pub(super) struct Reader<'a> {
    source: &'a str,
    lexer: Lexer<'a>,
    pieces: Vec<Atom<'a>>,
    /// The last byte whose column was asked for, and that column.
    measured: (usize, usize),
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        let mut lexer = Lexer::new(source);
        lexer.advance(start);
        Self { source, lexer, pieces: Vec::new(), measured: (start, 0) }
    }

    /// The next pieces, through the token that ends at `end`. The end of the text is an empty piece.
    pub(super) fn up_to(&mut self, end: usize, mut marks: &[(usize, Start)]) -> &[Atom<'a>] {
        self.pieces.clear();
        let has_parameters = marks.iter().any(|(_, start)| *start == Start::Parameter);
        while self.lexer.offset() < end {
            let comments = self.pieces.len();
            let (gap, token) = self.next_token();
            let (kind, mut text) = token.map_or((Kind::End, ""), |token| {
                (token.token.unwrap_or(Kind::Invalid), token.as_str())
            });
            let at = self.lexer.offset() - text.len();
            if comments < self.pieces.len() {
                let column = self.column(at);
                self.pieces[comments..].iter_mut().for_each(|comment| comment.columns.1 = column);
            }
            let mut start = marks
                .first()
                .filter(|(from, _)| *from <= at && kind != Kind::Hash)
                .map(|(_, start)| *start);
            marks = &marks[usize::from(start.is_some())..];
            if kind == Kind::Hash {
                text = text.trim_ascii_end();
            } else if text == ".source_begin"
                && self.lexer.clone().next().is_some_and(|next| next.kind() == TokenKind::Raw)
            {
                // The text of another language stays as it is, together with the words around it.
                self.lexer.find(|lexeme| lexeme.token.is_some());
                (text, start) = (&self.source[at..self.lexer.offset()], Some(Start::Unbroken));
            }
            self.pieces.push(Atom {
                text,
                kind: Some(kind),
                start,
                gap,
                is_joined: false,
                columns: (0, 0),
            });
            if kind == Kind::End {
                break;
            }
        }
        if has_parameters {
            let is_remarked = self.is_at_trailing_comment();
            join_remarked_lines(&mut self.pieces, is_remarked);
        }
        &self.pieces
    }

    /// Whether the rest of the line has comments, and nothing else.
    fn is_at_trailing_comment(&self) -> bool {
        let mut has_comment = false;
        for lexeme in self.lexer.clone() {
            match lexeme.kind() {
                TokenKind::Comment => has_comment = true,
                TokenKind::Blank if lexeme.as_str().contains('\n') => break,
                TokenKind::Blank => {}
                _ => return false,
            }
        }
        has_comment
    }

    /// The column of a byte that lies after all those asked about so far.
    fn column(&mut self, at: usize) -> usize {
        let (from, column) = self.measured;
        self.measured = (at, column_after(&self.source[from..at], column));
        self.measured.1
    }

    /// Adds the comments before the next token, and gives that with the gap before it.
    fn next_token(&mut self) -> (Gap, Option<Lexeme<'a>>) {
        let mut gap = Gap::default();
        while let Some(lexeme) = self.lexer.next() {
            let text = lexeme.as_str();
            match lexeme.kind() {
                TokenKind::Blank => {
                    let breaks = text.bytes().filter(|byte| *byte == b'\n').count();
                    // A line marker takes the CR of its line.
                    let through = &self.source.as_bytes()
                        [..lexeme.span().range().start + text.rfind('\n').unwrap_or(0)];
                    let is_crlf = breaks > 0 && through.ends_with(b"\r");
                    gap = Gap {
                        is_blank: true,
                        line_breaks: breaks.try_into().unwrap_or(u8::MAX),
                        is_crlf,
                    };
                }
                TokenKind::Comment => {
                    let columns = (self.column(lexeme.span().range().start), 0);
                    self.pieces.push(Atom {
                        text,
                        columns,
                        is_joined: false,
                        kind: None,
                        start: None,
                        gap: Gap { is_blank: true, ..gap },
                    });
                    gap = Gap { is_blank: true, ..Gap::default() };
                }
                _ => return (gap, Some(lexeme)),
            }
        }
        (gap, None)
    }
}
