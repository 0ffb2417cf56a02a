//! The tokens of Python.

use crate::commands::asm::text::token::{self, Kind, Token, punctuation, word_length};

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    token::tokens(source, next).collect()
}

fn next(rest: &str) -> (Option<Kind>, usize) {
    let is_prefix = |word: &str| word.len() <= 2 && word.chars().all(|c| "rbfutRBFUT".contains(c));
    let (kind, length) = match (rest.as_bytes(), word_length(rest)) {
        ([b' ' | b'\t'..=b'\r', ..], _) => return (None, 1),
        ([b'\\', b'\n', ..], _) => return (None, 2),
        ([b'\\', b'\r', b'\n', ..], _) => return (None, 3),
        ([b'#', ..], _) => return (None, rest.find('\n').unwrap_or(rest.len())),
        (_, length) if rest[length..].starts_with(['"', '\'']) && is_prefix(&rest[..length]) => {
            string(rest, length)
        }
        ([b'=' | b'!' | b'<' | b'>' | b':', b'=', ..], _) => (Kind::Other, 2),
        (bytes, 0) => (punctuation(bytes[0]), 1),
        ([b'0'..=b'9', ..], length) => (Kind::Number, length),
        (_, length) => (Kind::Word, length),
    };
    (Some(kind), length)
}

/// One with single quotes that is not closed ends with its line.
fn string(text: &str, prefix: usize) -> (Kind, usize) {
    let (bytes, is_formatted) = (text.as_bytes(), text[..prefix].contains(['f', 'F', 't', 'T']));
    let quote = bytes[prefix];
    let closing = if bytes[prefix..].starts_with(&[quote; 3]) { &[quote; 3][..] } else { &[quote] };
    // The fields of an f-string may have strings of their own, even with the same quotes.
    let (mut at, mut fields) = (prefix + closing.len(), 0_usize);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'{' | b'}', ..] => 1,
            [b'\\', ..] => 2,
            [b'"' | b'\'', inner @ ..] if fields > 0 && !rest.starts_with(&[quote; 3]) => {
                match inner.iter().position(|byte| *byte == rest[0] || *byte == b'\n') {
                    Some(end) if inner[end] == rest[0] => end + 2,
                    _ if rest.starts_with(closing) => return (Kind::String, at + closing.len()),
                    _ => 1,
                }
            }
            _ if rest.starts_with(closing) => return (Kind::String, at + closing.len()),
            [b'\n', ..] if closing.len() == 1 && fields == 0 => return (Kind::Other, at),
            [b'{', b'{', ..] if fields == 0 => 2,
            [b'{', ..] if is_formatted => {
                fields += 1;
                1
            }
            [b'}', ..] => {
                fields = fields.saturating_sub(1);
                1
            }
            _ => 1,
        };
    }
    (Kind::Other, text.len())
}
