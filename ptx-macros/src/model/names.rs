//! Rust names for the notation's words, and guesses at misspelt ones.

use std::fmt::Display;

/// The parts of a word: `.L2::cacheHint` gives `l2`, `cache` and `hint`.
fn parts(word: &str) -> Vec<String> {
    // `NaN` and `mipmapLevel` differ only by how much follows the capital.
    let word = word.replace("NaN", "nan");
    let mut parts = vec![String::new()];
    let mut last = '_';
    for c in word.chars() {
        if !c.is_ascii_alphanumeric() || (c.is_ascii_uppercase() && last.is_ascii_lowercase()) {
            parts.push(String::new());
        }
        if let (true, Some(part)) = (c.is_ascii_alphanumeric(), parts.last_mut()) {
            part.push(c.to_ascii_lowercase());
        }
        last = c;
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn identifier(name: String) -> String {
    match name.as_str() {
        "" => "blank".to_owned(),
        "self" | "Self" | "super" | "crate" => format!("{name}_"),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("_{name}"),
        _ => name,
    }
}

pub(crate) fn snake_case(word: &str) -> String {
    parts(word).join("_")
}

pub(crate) fn field_name(word: &str) -> String {
    match snake_case(word) {
        name if name == "type" => "ty".to_owned(),
        name => identifier(name),
    }
}

pub(crate) fn camel_case(word: &str) -> String {
    let mut name = String::new();
    for part in parts(word) {
        // Without it, `.sp::1:16` and `.sp::11:6` would be one name.
        if name.ends_with(|c: char| c.is_ascii_digit())
            && part.starts_with(|c: char| c.is_ascii_digit())
        {
            name.push('_');
        }
        name.push_str(&part[..1].to_ascii_uppercase());
        name.push_str(&part[1..]);
    }
    name
}

pub(crate) fn variant_name(word: &str) -> String {
    identifier(camel_case(word))
}

/// The candidate that differs from `word` by one slip of the fingers.
pub(crate) fn misspelling_of<T: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<T> {
    candidates.into_iter().find(|candidate| {
        let (a, b) = (word.as_bytes(), candidate.as_ref().as_bytes());
        let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let tail =
            a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let slip = match (&a[head..a.len() - tail], &b[head..b.len() - tail]) {
            ([], []) => false,
            ([p, q], [r, s]) => (p, q) == (s, r),
            (a, b) => a.len() <= 1 && b.len() <= 1,
        };
        slip && a.len().min(b.len()) >= 4
    })
}

/// `` `a`, `b` or `c` ``.
pub(crate) fn listed(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} or {last}", words.join(", ")),
        last => last.unwrap_or_else(|| "nothing".to_owned()),
    }
}
