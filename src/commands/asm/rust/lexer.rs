//! The tokens of Rust, from rustc's own lexer.

use ra_ap_rustc_lexer::{FrontmatterAllowed, LiteralKind, TokenKind, tokenize};

use crate::commands::asm::text::token::{self, Kind, Token, punctuation};

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    token::tokens(source, next).collect()
}

fn next(rest: &str) -> (Option<Kind>, usize) {
    let Some(token) = tokenize(rest, FrontmatterAllowed::No).next() else {
        return (None, rest.len());
    };
    let kind = match token.kind {
        TokenKind::Whitespace | TokenKind::LineComment { .. } | TokenKind::BlockComment { .. } => {
            None
        }
        TokenKind::Ident | TokenKind::RawIdent => Some(Kind::Word),
        TokenKind::Literal { kind, .. } => Some(match kind {
            LiteralKind::Str { terminated: true } | LiteralKind::RawStr { n_hashes: Some(_) } => {
                Kind::String
            }
            LiteralKind::Int { .. } | LiteralKind::Float { .. } => Kind::Number,
            _ => Kind::Other,
        }),
        _ => Some(punctuation(rest.as_bytes()[0])),
    };
    (kind, token.len as usize)
}
