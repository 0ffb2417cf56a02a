//! The lexer that accounts for every byte. The parser reads the same tokens, and never sees what lies between them.

use logos::Logos;

use super::span::{Span, Spanned};
use super::token_kinds::{Kind, block_comment_length, line_length, source_end};

/// The tokens, comments and blanks of a text. Their texts together are the whole text, whatever it holds.
///
/// ```
/// use ptx_instructions::text::{Lexer, TokenKind};
///
/// let comments = Lexer::new(r#".pragma "// no"; // yes"#).filter(|each| each.kind() == TokenKind::Comment);
/// assert!(comments.map(|each| each.as_str()).eq(["// yes"]));
/// ```
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    tokens: logos::Lexer<'a, Kind>,
    follows_source_begin: bool,
}

/// A token, a comment or a run of blanks. A head such as `ld.global.u32` is one.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    kind: TokenKind,
    text: &'a str,
    start: usize,
    /// What it is to the parser, unless the parser skips it.
    pub(crate) token: Option<Kind>,
}

/// What a [`Lexeme`] or a [`Token`](crate::Token) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// An identifier or an opcode.
    Name,
    /// A word with a leading dot: a directive, a modifier or a component.
    Dotted,
    /// An integer or a float, without its sign.
    Number,
    /// A string with its quotes.
    String,
    /// Punctuation or an operator.
    Punctuation,
    /// A line marker, the embedded source of another language, or text that starts no token.
    Raw,
    /// A comment, without the end of its line. Ctrl-Z, which ptxas skips, counts as one.
    Comment,
    /// Blanks and line breaks.
    Blank,
}

impl<'a> Lexer<'a> {
    /// A lexer at the start of the text.
    pub fn new(text: &'a str) -> Self {
        Self::resuming(Kind::lexer(text))
    }

    pub(crate) fn resuming(tokens: logos::Lexer<'a, Kind>) -> Self {
        Self { tokens, follows_source_begin: false }
    }

    /// The offset of the text that has not been read yet.
    pub fn offset(&self) -> usize {
        self.tokens.span().end
    }

    /// Passes over this many bytes.
    ///
    /// # Panics
    /// They end within a character, or past the text.
    pub fn advance(&mut self, bytes: usize) {
        self.tokens.bump(bytes);
    }

    /// What starts here, if the parser skips it.
    fn skipped(&mut self) -> Option<(TokenKind, usize)> {
        let rest = self.tokens.remainder();
        let run = |of: &[u8]| rest.bytes().take_while(|byte| of.contains(byte)).count();
        if std::mem::take(&mut self.follows_source_begin)
            && let Some(length @ 1..) = source_end(rest)
        {
            return Some((TokenKind::Raw, length));
        }
        Some(match rest.as_bytes() {
            [b' ' | b'\t' | b'\r' | b'\n' | b'\x0c', ..] => (TokenKind::Blank, run(b" \t\r\n\x0c")),
            [b'\x1a', ..] => (TokenKind::Comment, run(b"\x1a")),
            [b'/', b'/', ..] => {
                let length = line_length(rest);
                let ends_in_cr = rest.as_bytes()[length - 1..].starts_with(b"\r\n");
                (TokenKind::Comment, length - usize::from(ends_in_cr))
            }
            [b'/', b'*', ..] => match block_comment_length(&rest[2..]) {
                Some(length) => (TokenKind::Comment, 2 + length),
                None => (TokenKind::Raw, rest.len()),
            },
            _ => return None,
        })
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let (start, rest) = (self.offset(), self.tokens.remainder());
        if let Some((kind, length)) = self.skipped() {
            self.advance(length);
            return Some(Lexeme { kind, text: &rest[..length], start, token: None });
        }
        let (token, text) = (self.tokens.next()?.unwrap_or(Kind::Invalid), self.tokens.slice());
        self.follows_source_begin = text == ".source_begin";
        let kind = match token {
            Kind::Name | Kind::Dotted => TokenKind::Name,
            Kind::Directive => TokenKind::Dotted,
            Kind::Integer | Kind::Decimal | Kind::Single | Kind::Double => TokenKind::Number,
            Kind::String => TokenKind::String,
            Kind::Hash | Kind::Invalid => TokenKind::Raw,
            _ => TokenKind::Punctuation,
        };
        Some(Lexeme { kind, text, start, token: Some(token) })
    }
}

impl<'a> Lexeme<'a> {
    /// What it is.
    pub fn kind(&self) -> TokenKind {
        self.kind
    }

    /// Its text.
    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// Whether it is a comment or blanks.
    pub fn is_ignored(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::Blank)
    }
}

impl Spanned for Lexeme<'_> {
    fn span(&self) -> Span {
        Span::new(self.start..self.start + self.text.len())
    }
}
