//! The tokens of C++.

use crate::commands::asm::text::token::{self, Kind, Token, punctuation, word_length};

/// The operators that conditions and macros need. `::` is two tokens, as it is between the lists of operands.
const OPERATORS: [&str; 10] = ["##", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "..."];

pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    token::tokens(source, next)
}

pub fn next(rest: &str) -> (Option<Kind>, usize) {
    let bytes = rest.as_bytes();
    let (kind, length) = match bytes {
        [b' ', ..] => return (None, bytes.iter().take_while(|byte| **byte == b' ').count()),
        [b'\t'..=b'\r', ..] => return (None, 1),
        [b'\\', b'\n', ..] => return (None, 2),
        [b'\\', b'\r', b'\n', ..] => return (None, 3),
        [b'/', b'/', ..] => return (None, line_length(rest)),
        [b'/', b'*', ..] => return (None, rest[2..].find("*/").map_or(rest.len(), |at| at + 4)),
        [b'"', ..] => string(rest, 0),
        [b'\'', ..] => (Kind::Other, character_length(rest)),
        [b'0'..=b'9', ..] => (Kind::Number, number_length(bytes)),
        _ => match word_length(rest) {
            0 => {
                let operator = OPERATORS.iter().find(|each| rest.starts_with(**each));
                (punctuation(bytes[0]), operator.map_or(1, |each| each.len()))
            }
            length if rest[length..].starts_with('"') => match &rest[..length] {
                "u8" | "u" | "U" | "L" => string(rest, length),
                "R" | "u8R" | "uR" | "UR" | "LR" => raw_string(rest, length),
                _ => (Kind::Word, length),
            },
            length => (Kind::Word, length),
        },
    };
    (Some(kind), length)
}

/// Up to the first line break that no backslash hides.
fn line_length(text: &str) -> usize {
    let is_end = |at: &usize| !text[..*at].ends_with('\\') && !text[..*at].ends_with("\\\r");
    text.match_indices('\n').map(|(at, _)| at).find(is_end).unwrap_or(text.len())
}

/// The first quote or line break that is not escaped.
fn end_of_quote(bytes: &[u8], quote: u8) -> Option<usize> {
    let mut is_escaped = false;
    bytes.iter().position(|&byte| {
        let is_end = !is_escaped && (byte == quote || byte == b'\n');
        is_escaped = if is_escaped { byte == b'\r' } else { byte == b'\\' };
        is_end
    })
}

/// One that is not closed ends with its line, as in the prose under `#if 0`.
fn string(text: &str, prefix: usize) -> (Kind, usize) {
    let (start, bytes) = (prefix + 1, text.as_bytes());
    match end_of_quote(&bytes[start..], b'"').map(|length| start + length) {
        Some(end) if bytes[end] == b'"' => (Kind::String, end + 1),
        end => (Kind::Other, end.unwrap_or(text.len())),
    }
}

fn raw_string(text: &str, prefix: usize) -> (Kind, usize) {
    let rest = &text[prefix + 1..];
    // The standard allows a delimiter of 16 characters.
    let Some(open) = rest.bytes().take(17).position(|byte| byte == b'(') else {
        return (Kind::Word, prefix);
    };
    let closing = format!("){}\"", &rest[..open]);
    match rest[open..].find(&closing) {
        Some(at) => (Kind::String, prefix + 1 + open + at + closing.len()),
        None => (Kind::Other, text.len()),
    }
}

/// An apostrophe of prose, with no partner nearby, is a token alone.
fn character_length(text: &str) -> usize {
    let near = &text.as_bytes()[1..text.len().min(64)];
    end_of_quote(near, b'\'').filter(|end| near[*end] == b'\'').map_or(1, |end| end + 2)
}

fn number_length(bytes: &[u8]) -> usize {
    let goes_on = |at: &usize| match bytes[*at] {
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_ascii_alphanumeric() || b"_.".contains(&byte),
    };
    (0..bytes.len()).take_while(goes_on).count()
}
