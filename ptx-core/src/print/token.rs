//! Printed text as tokens.

use std::fmt;

use crate::text::{Kind, Lexer, Span, Spanned, TokenKind, words};

/// One token of PTX. Each word of a head such as `ld.global` is a token of its own.
#[derive(Clone, Debug, ptx_macros::NodeEq, Spanned)]
pub struct Token {
    pub(crate) kind: TokenKind,
    pub(crate) text: String,
    pub(crate) span: Span,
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
pub(crate) fn tokens(lexer: logos::Lexer<'_, Kind>) -> impl Iterator<Item = Token> {
    Lexer::resuming(lexer).filter(|lexeme| !lexeme.is_ignored()).flat_map(|lexeme| {
        let mut at = lexeme.span().range().start;
        let mut token = |kind: TokenKind, text: &str| {
            at += text.len();
            Token { kind, text: text.to_owned(), span: Span::new(at - text.len()..at) }
        };
        match lexeme.kind() {
            TokenKind::Name | TokenKind::Dotted => words(lexeme.as_str())
                .map(|word| {
                    token(
                        if word.starts_with('.') { TokenKind::Dotted } else { TokenKind::Name },
                        word,
                    )
                })
                .collect(),
            kind => vec![token(kind, lexeme.as_str())],
        }
    })
}
