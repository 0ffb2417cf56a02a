//! `(a or b)` in a syntax line, which stands for a line with each.

use super::word::is_word_character;

/// No declaration has room for more.
const MOST_LINES: usize = 256;

/// The lines that a text stands for. The alternatives of the first parentheses change slowest.
pub(super) fn lines(text: &str) -> Vec<String> {
    let (mut done, mut pending) = (Vec::new(), vec![text.to_owned()]);
    while let Some(text) = pending.pop().filter(|_| done.len() < MOST_LINES) {
        let choice =
            text.match_indices('(').find_map(|(open, _)| Some((open, choices(&text[open + 1..])?)));
        match choice {
            Some((open, (choices, rest))) => {
                pending.extend(
                    choices
                        .iter()
                        .rev()
                        .map(|choice| [&text[..open], choice.trim(), rest].concat()),
                );
            }
            None => done.push(text),
        }
    }
    done
}

/// The alternatives up to the closing parenthesis, if there are several, and what follows it.
fn choices(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        let is_or = || {
            text[at..].strip_prefix("or").is_some_and(|rest| !rest.starts_with(is_word_character))
                && text[..at].ends_with(char::is_whitespace)
        };
        match character {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' => {
                choices.push(&text[start..at]);
                return (choices.len() > 1).then(|| (choices, &text[at + 1..]));
            }
            'o' if depth == 0 && is_or() => {
                choices.push(&text[start..at]);
                start = at + "or".len();
            }
            _ => {}
        }
    }
    None
}
