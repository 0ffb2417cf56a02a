//! Printed text as tokens.

use std::fmt;

use logos::Lexer;

use crate::lexer::{Kind, words};
use crate::span::{Span, Spanned};
use crate::tree::source_end;

/// One token of PTX. Each word of a head such as `ld.global` is a token of its own.
#[derive(Clone, Debug, ptx_macros::NodeEq, Spanned)]
pub struct Token {
    kind: TokenKind,
    text: String,
    span: Span,
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// An identifier, or the first word of an opcode.
    Name,
    /// A word with a leading dot: a directive, a modifier or a component.
    Dotted,
    /// An integer or a float, without its sign.
    Number,
    /// A string with its quotes.
    String,
    /// Punctuation or an operator.
    Punctuation,
    /// A line marker, or the embedded source of another language.
    Raw,
}

impl Token {
    /// What it is.
    pub fn kind(&self) -> TokenKind {
        self.kind
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// The tokens from the lexer's position on.
pub(crate) fn tokens(mut lexer: Lexer<'_, Kind>) -> impl Iterator<Item = Token> {
    let lexed = std::iter::from_fn(move || {
        let (kind, text) = (lexer.next()?.unwrap_or(Kind::Invalid), lexer.slice());
        let mut at = lexer.span().start;
        let mut token = |kind: TokenKind, text: &str| {
            at += text.len();
            Token { kind, text: text.to_owned(), span: Span::new(at - text.len()..at) }
        };
        let mut found = match kind {
            Kind::Name | Kind::Dotted | Kind::Directive => {
                let kind = |word: &str| {
                    if word.starts_with('.') { TokenKind::Dotted } else { TokenKind::Name }
                };
                words(text).map(|word| token(kind(word), word)).collect()
            }
            Kind::Integer | Kind::Decimal | Kind::Single | Kind::Double => {
                vec![token(TokenKind::Number, text)]
            }
            Kind::String => vec![token(TokenKind::String, text)],
            Kind::Hash | Kind::Invalid => vec![token(TokenKind::Raw, text)],
            _ => vec![token(TokenKind::Punctuation, text)],
        };
        if text == ".source_begin"
            && let Some(end) = source_end(lexer.remainder())
        {
            found.push(token(TokenKind::Raw, &lexer.remainder()[..end]));
            lexer.bump(end);
        }
        Some(found)
    });
    lexed.flatten()
}
