//! Printed text as tokens.

use std::fmt;

use logos::Logos;

use crate::lexer::{Kind, words};
use crate::tree::source_end;

/// One token of printed PTX.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    kind: TokenKind,
    text: String,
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

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut push = |kind: TokenKind, text: &str| tokens.push(Token { kind, text: text.to_owned() });
    let mut lexer = Kind::lexer(text);
    while let Some(kind) = lexer.next() {
        let text = lexer.slice();
        match kind.unwrap_or(Kind::Invalid) {
            Kind::Name | Kind::Dotted | Kind::Directive => {
                for word in words(text) {
                    push(
                        if word.starts_with('.') { TokenKind::Dotted } else { TokenKind::Name },
                        word,
                    );
                }
            }
            Kind::Integer | Kind::Decimal | Kind::Single | Kind::Double => {
                push(TokenKind::Number, text)
            }
            Kind::String => push(TokenKind::String, text),
            Kind::Hash | Kind::Invalid => push(TokenKind::Raw, text),
            _ => push(TokenKind::Punctuation, text),
        }
        if text == ".source_begin"
            && let Some(end) = source_end(lexer.remainder())
        {
            push(TokenKind::Raw, &lexer.remainder()[..end]);
            lexer.bump(end);
        }
    }
    tokens
}
