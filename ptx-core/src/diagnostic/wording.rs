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
    // Every name of one letter is one edit from every other.
    let allowed = (word.len() / 3).clamp(1, 3).min(word.len().saturating_sub(1));
    let same_start =
        |candidate: &str| word.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b).count();
    let distance = |candidate: &str| match candidate.eq_ignore_ascii_case(word) {
        true => 0,
        false => strsim::osa_distance(word, candidate),
    };
    candidates
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, candidate)| (*distance, Reverse(same_start(candidate))))
        .map(|(_, candidate)| candidate)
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
