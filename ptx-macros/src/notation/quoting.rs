//! Showing the place of a mistake. Stable Rust cannot point inside a string, so a message quotes it.

use std::ops::Range;

/// How many characters are shown on each side of the place.
const AROUND: usize = 60;

pub(super) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The message, the statement, and a mark under these bytes of it.
pub(super) fn marked(message: &str, statement: &str, place: Range<usize>) -> String {
    let squeezed = |text: &str| {
        let blank =
            |edge: Option<char>| if edge.is_some_and(char::is_whitespace) { " " } else { "" };
        let inner = on_one_line(text);
        let last = text.chars().next_back().filter(|_| !inner.is_empty());
        Vec::from_iter([blank(text.chars().next()), &inner, blank(last)].concat().chars())
    };
    let (before, after) =
        (squeezed(&statement[..place.start]), squeezed(&statement[place.start..]));
    let (lead, before) = match before.len().checked_sub(AROUND) {
        Some(hidden @ 1..) => ("...", &before[hidden..]),
        _ => ("", &before[..]),
    };
    let (after, trail) = after.get(..AROUND + 1).map_or((&after[..], ""), |shown| (shown, "..."));
    let shown = String::from_iter(before.iter().chain(after));
    let indent = " ".repeat(lead.len() + before.len());
    let mark = "^".repeat(statement[place].chars().count().clamp(1, AROUND));
    format!("{message}\n  {lead}{}{trail}\n  {indent}{mark}", shown.trim_end())
}

/// Each place where `text` has the first thing that the message has in backticks.
pub(super) fn places<'a>(
    message: &'a str,
    text: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let word = message.split('`').nth(1).filter(|word| !word.is_empty());
    let found = word.into_iter().flat_map(|word| text.match_indices(word));
    found.map(|(at, word)| at..at + word.len()).filter(|place| {
        let joins =
            |a: &str, b: &str| a.ends_with(is_word_character) && b.starts_with(is_word_character);
        !joins(&text[..place.start], &text[place.start..])
            && !joins(&text[..place.end], &text[place.end..])
    })
}

/// The message with the first of these statements that has the word that it is about.
pub(crate) fn quoting<'a>(
    message: String,
    statements: impl IntoIterator<Item = &'a String>,
) -> String {
    let mut found = statements
        .into_iter()
        .filter_map(|text| Some(marked(&message, text, places(&message, text).next()?)));
    found.next().unwrap_or_else(|| message.clone())
}
