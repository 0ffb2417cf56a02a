//! The characters of a string literal, each with its place in the file.

use std::ops::Range;

use super::token::{Kind, Token};
use crate::commands::asm::language::Language;

#[derive(Clone)]
pub struct Letter {
    pub value: char,
    pub place: Range<usize>,
}

pub fn letters(literal: &Token<'_>, language: Language) -> Vec<Letter> {
    let (mut rest, is_raw) = match literal.kind {
        Kind::String => contents(&literal.text, language),
        _ => (0..literal.text.len(), true),
    };
    let mut found = Vec::with_capacity(rest.len());
    while let Some(first) = literal.text[rest.clone()].chars().next() {
        let (value, length) = match literal.text[rest.clone()].strip_prefix('\\') {
            Some(escape) if !is_raw => {
                let (value, length) = unescape(escape, language);
                (value, length + 1)
            }
            _ => (Some(first), first.len_utf8()),
        };
        let start = literal.place.start + rest.start;
        let place = if literal.is_exact { start..start + length } else { literal.place.clone() };
        found.extend(value.map(|value| Letter { value, place }));
        rest.start += length;
    }
    found
}

pub fn text(letters: &[Letter]) -> String {
    letters.iter().map(|letter| letter.value).collect()
}

/// From the first letter to the last, or only the first if a macro has put them in another order.
pub fn place(letters: &[Letter]) -> Range<usize> {
    let ends = letters.first().zip(letters.last());
    ends.map_or(0..0, |(first, last)| first.place.start..last.place.end.max(first.place.end))
}

/// What stands before the first quote, such as `u8R` or `f`.
pub fn prefix(literal: &str) -> &str {
    &literal[..literal.find(['"', '\'']).unwrap_or(0)]
}

/// The bytes between the delimiters, and whether a backslash among them is just that.
fn contents(literal: &str, language: Language) -> (Range<usize>, bool) {
    let prefix = prefix(literal);
    let (is_raw, quoted) = (prefix.contains(['r', 'R']), &literal[prefix.len()..]);
    let (opening, closing) = match language {
        Language::Cpp if is_raw => quoted.find('(').map_or((0, 0), |open| (open + 1, open + 1)),
        Language::Rust => (1, 1 + prefix.matches('#').count()),
        Language::Python if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") => (3, 3),
        _ => (1, 1),
    };
    let inner = prefix.len() + opening..literal.len().saturating_sub(closing);
    (if literal.get(inner.clone()).is_some() { inner } else { 0..0 }, is_raw)
}

/// The value of the escape that `text` starts with, after its backslash, and its length. A line break has none.
fn unescape(text: &str, language: Language) -> (Option<char>, usize) {
    let number = |skipped: usize, radix: u32, most: usize| {
        let is_digit = |c: &char| c.is_digit(radix) || *c == '_' && text.starts_with("u{");
        let length = text[skipped..].chars().take(most).take_while(is_digit).count();
        let digits = text[skipped..skipped + length].replace('_', "");
        let value = u32::from_str_radix(&digits, radix).ok().and_then(char::from_u32);
        (Some(value.unwrap_or(char::REPLACEMENT_CHARACTER)), skipped + length)
    };
    let Some(first) = text.chars().next() else { return (None, 0) };
    match (first, language) {
        ('\r' | '\n', Language::Rust) => (None, text.len() - text.trim_ascii_start().len()),
        ('\r' | '\n', _) => (None, 1 + usize::from(text.starts_with("\r\n"))),
        ('u' | 'x', _) if text[1..].starts_with('{') => {
            let (value, length) = number(2, 16, usize::MAX);
            (value, length + usize::from(text[length..].starts_with('}')))
        }
        ('x', Language::Cpp) => number(1, 16, usize::MAX),
        ('x', _) => number(1, 16, 2),
        ('u', _) => number(1, 16, 4),
        ('U', _) => number(1, 16, 8),
        ('0', Language::Rust) => (Some('\0'), 1),
        ('0'..='7', _) => number(0, 8, 3),
        ('n', _) => (Some('\n'), 1),
        ('t', _) => (Some('\t'), 1),
        ('r', _) => (Some('\r'), 1),
        ('f', _) => (Some('\x0c'), 1),
        ('v', _) => (Some('\x0b'), 1),
        ('\\' | '"' | '\'', _) => (Some(first), 1),
        // Python keeps the backslash of an escape that it does not know.
        (_, Language::Python) => (Some('\\'), 0),
        _ => (Some(first), first.len_utf8()),
    }
}
