//! Which changes to a head leave it the operation that its author meant.

use crate::diagnostic::slips;
use crate::isa::{Comparison, Modifier, Rounding, Scope, Space, Type, TypeClass};
use crate::matcher::head::{Class, class};

/// Whether `new` says what `old` was meant to say, in an instruction that does not take `old`.
pub(super) fn stands_for(old: &str, new: &str) -> bool {
    fn both<M: Modifier>(old: &str, new: &str) -> Option<(M, M)> {
        M::from_word(old).zip(M::from_word(new))
    }
    if let Some((old, new)) = both::<Type>(old, new) {
        return holds_the_same(old, new);
    }
    if let Some((old, new)) = both::<Space>(old, new) {
        // An address in another block's memory is none in this block's.
        return old.base() == new.base() && old != Space::SharedCluster;
    }
    if let Some((old, new)) = both::<Scope>(old, new) {
        // What holds for more threads holds for fewer.
        return new.index() > old.index();
    }
    if both::<Rounding>(old, new).is_some() {
        return old.trim_end_matches('i') == new.trim_end_matches('i');
    }
    // Integers have no NaN, for which `.ltu` differs from `.lt`.
    both::<Comparison>(old, new).is_some() && old.strip_suffix('u') == Some(new)
}

/// Untyped bits hold anything of their width, and an instruction with one kind of integer serves the other too.
fn holds_the_same(old: Type, new: Type) -> bool {
    let is_alike = match (old.class(), new.class()) {
        (TypeClass::Predicate, _) | (_, TypeClass::Predicate) => false,
        (_, TypeClass::Bits) => true,
        (TypeClass::Bits, _) => new.lanes() == 1,
        _ => old.is_integer() && new.is_integer() && old.lanes() == new.lanes(),
    };
    is_alike && old.bits() == new.bits()
}

/// Whether each operand keeps its type, its state space and its layout. One may be added where none is written.
pub(super) fn keeps_operands(old: &[&str], new: &[&str]) -> bool {
    fn of_class<'a>(words: &[&'a str], wanted: Class) -> impl Iterator<Item = &'a str> {
        words.iter().copied().filter(move |word| class(word) == Some(wanted))
    }
    [Class::Type, Class::Space, Class::Layout].into_iter().all(|class| {
        of_class(old, class).next().is_none() || of_class(old, class).eq(of_class(new, class))
    })
}

/// Whether two words are the same but for their numbers, as `.v2` and `.v4` are.
pub(super) fn differ_in_numbers(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|c| !c.is_ascii_digit())
    }
    class(a).is_none() && letters(a).eq(letters(b))
}

/// The known words that `word` is most likely a misspelling of.
pub(super) fn respellings(
    word: &str,
    known: impl Iterator<Item = &'static str>,
) -> Vec<&'static str> {
    let ends = |word: &str| {
        let lower = word.trim_start_matches('.').to_ascii_lowercase();
        (lower.chars().next(), lower.chars().next_back())
    };
    let (first, last) = ends(word);
    let doubt = |meant: &str| {
        let slips = slips(word, meant)?;
        if has_same_letters(word, meant) {
            return Some((slips, false, false));
        }
        let (meant_first, meant_last) = ends(meant);
        if word.starts_with('.') {
            return Some((slips, first != meant_first, last != meant_last));
        }
        // A short opcode with another first letter is another operation: `nand` is no `and`.
        (first == meant_first || word.len() > 4).then_some((slips, first != meant_first, true))
    };
    let near: Vec<_> = known.filter_map(|meant| Some((doubt(meant)?, meant))).collect();
    let least = near.iter().map(|(doubt, _)| *doubt).min();
    let mut nearest = Vec::new();
    for (doubt, meant) in near {
        if Some(doubt) == least && !nearest.contains(&meant) {
            nearest.push(meant);
        }
    }
    nearest
}

/// Whether `word` is the start or the end of `whole`, as `.commit` is of `.commit_group`.
pub(super) fn abbreviates(word: &str, whole: &str) -> bool {
    let (word, whole) = (word.trim_start_matches('.'), whole.trim_start_matches('.'));
    whole.strip_prefix(word).is_some_and(|rest| rest.starts_with(['_', ':']))
        || whole.strip_suffix(word).is_some_and(|rest| rest.ends_with(['_', ':']))
}

/// Whether a misspelling can only be a slip of the fingers. `tan` for `tanh` and `.m16n8` for `.m8n8` may be meant.
pub(super) fn is_surely_a_slip(word: &str, meant: &str) -> bool {
    fn numbers(word: &str) -> impl Iterator<Item = &str> {
        word.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
    }
    let is_long = word.len() > 5 && slips(word, meant) == Some(1);
    numbers(word).eq(numbers(meant)) && (is_long || has_same_letters(word, meant))
}

/// In any case and order, doubled or not.
fn has_same_letters(a: &str, b: &str) -> bool {
    let letters = |word: &str| {
        let mut letters = word.to_ascii_lowercase().into_bytes();
        letters.dedup();
        letters.sort_unstable();
        letters
    };
    letters(a) == letters(b)
}
