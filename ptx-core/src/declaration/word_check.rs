//! The compile-time check that a narrowed set lists only values of its enum.
//!
//! rustc interprets this for every declaration, so it is written to take few steps.

use super::table::Words;

/// The index of the first of `words` that none of the lists has.
pub const fn unknown_word(lists: &[Words], words: Words) -> Option<usize> {
    let (mut index, mut start) = (0, 0);
    'words: while index < words.len() {
        let mut rest = lists;
        while let [list, others @ ..] = rest {
            if let Some(found) = position(list, words[index].as_bytes(), start) {
                (index, start) = (index + 1, found + 1);
                continue 'words;
            }
            rest = others;
        }
        return Some(index);
    }
    None
}

/// Searches round the list from `start`, since a set mostly lists its values in the order of the enum.
pub(crate) const fn position(list: &[&str], word: &[u8], start: usize) -> Option<usize> {
    let (length, mut step) = (list.len(), 0);
    while step < length {
        let index = (start + step) % length;
        let (mut known, mut wanted) = (list[index].as_bytes(), word);
        while let ([known_rest @ .., a], [wanted_rest @ .., b]) = (known, wanted)
            && *a == *b
        {
            (known, wanted) = (known_rest, wanted_rest);
        }
        if let ([], []) = (known, wanted) {
            return Some(index);
        }
        step += 1;
    }
    None
}

pub(crate) const fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && position(&[a], b.as_bytes(), 0).is_some()
}

/// Runs the body for each element. A `const fn` cannot have a `for` loop.
macro_rules! each {
    ($element:pat in $list:expr => $body:expr) => {{
        let mut rest = $list;
        while let [$element, others @ ..] = rest {
            $body;
            rest = others;
        }
    }};
}

pub(crate) use each;

pub(crate) const fn has(list: Words, word: &str) -> bool {
    position(list, word.as_bytes(), 0).is_some()
}
