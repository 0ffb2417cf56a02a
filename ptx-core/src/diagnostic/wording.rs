//! Phrases that messages share.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt::Display;

/// The candidate that `word` is most likely a misspelling of. Of those that are as near, the one that starts
/// most like it wins: `ad` is `add` sooner than `ld`.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: &mut dyn Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let near = candidates.filter_map(|candidate| Some((slips(word, candidate)?, candidate)));
    near.min_by_key(|(slips, candidate)| {
        (*slips, Reverse(same_start(word.as_bytes(), candidate.as_bytes())))
    })
    .map(|(_, candidate)| candidate)
}

/// How many slips of the fingers turn `meant` into `word`, if they are few enough for a misspelling.
pub(crate) fn slips(word: &str, meant: &str) -> Option<usize> {
    // Every name of one letter is one slip from every other.
    let allowed = (word.len() / 3).clamp(1, 3).min(word.len().saturating_sub(1));
    if word.eq_ignore_ascii_case(meant) {
        return (word != meant).then_some(0);
    }
    (1..=allowed).find(|slips| is_within(word.as_bytes(), meant.as_bytes(), *slips))
}

/// Whether this many insertions, deletions, replacements and swaps make two words equal. Unlike a table
/// of distances, this takes time linear in the length of a mangled name.
fn is_within(a: &[u8], b: &[u8], slips: usize) -> bool {
    if a.len().abs_diff(b.len()) > slips {
        return false;
    }
    let same = same_start(a, b);
    match (&a[same..], &b[same..], slips) {
        ([], ..) | (_, [], _) => true,
        (.., 0) => false,
        (a, b, _) => {
            let swapped = matches!((a, b), ([p, q, ..], [r, s, ..]) if (p, q) == (s, r));
            let skips = [(1, 1), (1, 0), (0, 1)].into_iter().chain(swapped.then_some((2, 2)));
            skips.into_iter().any(|(i, j)| is_within(&a[i..], &b[j..], slips - 1))
        }
    }
}

fn same_start(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// `a, b or c`, cut short when there are many.
pub(crate) fn one_of<T: Display>(choices: impl IntoIterator<Item = T>) -> String {
    listed(&mut choices.into_iter().map(|choice| choice.to_string()))
}

fn listed(choices: &mut dyn Iterator<Item = String>) -> String {
    const MOST: usize = 16;
    let mut choices: Vec<String> = choices.collect();
    if choices.len() > MOST {
        let more = choices.len() - MOST / 2;
        choices.truncate(MOST / 2);
        choices.push(format!("{more} more"));
    }
    match choices.pop() {
        Some(last) if !choices.is_empty() => format!("{} or {last}", choices.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `1 operand`, `3 operands`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Source text cut to a length that a message can quote.
pub(crate) fn clipped(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(120) {
        Some((at, _)) => format!("{}...", &text[..at]).into(),
        None => text.into(),
    }
}
