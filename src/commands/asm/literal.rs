//! The characters of a string literal, each with its place in the file.

use std::ops::Range;

use super::lexer::{Kind, Language, Token};

#[derive(Clone)]
pub struct Letter {
    pub value: char,
    pub place: Range<usize>,
}

pub fn letters(literal: &Token<'_>, language: Language) -> Vec<Letter> {
    let mut rest = contents(literal, language);
    let mut found = Vec::new();
    while let Some(first) = literal.text[rest.clone()].chars().next() {
        let (value, length) = match literal.text[rest.clone()].strip_prefix('\\') {
            Some(escape) if literal.kind == Kind::String => {
                let (value, length) = unescape(escape, language);
                (value, length + 1)
            }
            _ => (Some(first), first.len_utf8()),
        };
        let start = literal.start + rest.start;
        found.extend(value.map(|value| Letter { value, place: start..start + length }));
        rest.start += length;
    }
    found
}

/// The bytes between the delimiters, which are equally long but for the prefix of a raw string.
fn contents(literal: &Token<'_>, language: Language) -> Range<usize> {
    let text = literal.text;
    let quote = text.find('"').unwrap_or(0);
    let (start, closing) = match (literal.kind, language) {
        (Kind::String, _) => (1, 1),
        (_, Language::Rust) => (quote + 1, 1 + text[..quote].matches('#').count()),
        (_, Language::Cpp) => text.find('(').map_or((0, 0), |open| (open + 1, open + 1 - quote)),
    };
    let end = text.len().saturating_sub(closing);
    if start <= end && text.is_char_boundary(end) { start..end } else { 0..0 }
}

/// The value of the escape that `text` starts with, after its backslash, and its length. A line break has none.
fn unescape(text: &str, language: Language) -> (Option<char>, usize) {
    let number = |skipped: usize, radix: u32, most: usize| {
        let length = text[skipped..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let value = u32::from_str_radix(&text[skipped..skipped + length], radix)
            .ok()
            .and_then(char::from_u32);
        (Some(value.unwrap_or(char::REPLACEMENT_CHARACTER)), skipped + length)
    };
    match (text.chars().next(), language) {
        (None, _) => (None, 0),
        (Some('\r' | '\n'), Language::Rust) => (None, text.len() - text.trim_ascii_start().len()),
        (Some('\r' | '\n'), Language::Cpp) => (None, 1 + usize::from(text.starts_with("\r\n"))),
        (Some('x'), Language::Rust) => number(1, 16, 2),
        (Some('x'), Language::Cpp) => number(1, 16, usize::MAX),
        (Some('u'), _) if text.starts_with("u{") => {
            let (value, length) = number(2, 16, 6);
            (value, length + usize::from(text[length..].starts_with('}')))
        }
        (Some('u'), _) => number(1, 16, 4),
        (Some('U'), _) => number(1, 16, 8),
        (Some('0'..='7'), Language::Cpp) => number(0, 8, 3),
        (Some(letter), _) => {
            let named =
                [('n', '\n'), ('t', '\t'), ('r', '\r'), ('f', '\x0c'), ('v', '\x0b'), ('0', '\0')];
            (
                Some(
                    named
                        .iter()
                        .find(|(name, _)| *name == letter)
                        .map_or(letter, |(_, value)| *value),
                ),
                letter.len_utf8(),
            )
        }
    }
}
