//! The syntax lines that come nearest to a faulty head.

use super::phrases::syntax;
use super::repair::{Faulty, forms_of, is_in_name};
use super::successor::is_removed;
use crate::declaration::table::{Declaration, Line, Slot};
use crate::isa::{Modifier, Rounding};
use crate::matcher::head::{Class, class, missing, slot_of};
use crate::order::sort_by;

/// How many lines, and how many heads of each, are tried for one that is legal.
const MOST_LINES: usize = 16;
const MOST_HEADS: usize = 256;

/// How many instructions are shown if they are equally near. With more, the head says too little to choose.
const MOST_SHOWN: usize = 3;

/// The words put into a line's slots as far as they go, in any order but that of types and state spaces.
pub(super) struct Attempt {
    pub(super) declaration: &'static Declaration,
    number: u8,
    pub(super) line: &'static Line,
    /// The slot of each word.
    pub(super) slots: Vec<Option<usize>>,
    filled: u64,
}

impl Attempt {
    pub(super) fn new(declaration: &'static Declaration, number: u8, words: &[&str]) -> Self {
        let (line, mut filled) = (&declaration.lines[usize::from(number)], 0);
        let mut place = |word: &&str| {
            let is_like = |index: usize| {
                class(word).is_some_and(|own| {
                    own != Class::BitOperation
                        && class(declaration.words_of(&line.slots[index])[0]) == Some(own)
                })
            };
            let free = |index: &usize| {
                filled >> index & 1 == 0
                    && declaration.words_of(&line.slots[*index]).contains(word)
                    && !(*index..line.slots.len())
                        .any(|later| filled >> later & 1 != 0 && is_like(later))
            };
            let index = (0..line.slots.len()).find(free)?;
            filled |= 1 << index;
            Some(index)
        };
        let slots = words.iter().map(&mut place).collect();
        Self { declaration, number, line, slots, filled }
    }

    /// Whether the line takes these other words, in whatever order.
    pub(super) fn would_take(&self, words: &[&str]) -> bool {
        Self::new(self.declaration, self.number, words).cost() == 0
    }

    pub(super) fn missing(&self) -> impl Iterator<Item = &'static Slot> {
        missing(self.line, self.filled)
    }

    /// A word that was written counts for more than one that was left out.
    pub(super) fn cost(&self) -> usize {
        3 * self.slots.iter().filter(|slot| slot.is_none()).count() + 2 * self.missing().count()
    }

    /// The position of the word that fills this slot.
    pub(super) fn taker(&self, slot: usize) -> Option<usize> {
        self.slots.iter().position(|taken| *taken == Some(slot))
    }

    pub(super) fn knows(&self, word: &str) -> bool {
        slot_of(self.declaration, self.line, word).is_some()
    }

    /// The cost for advice. One more type makes another instruction, and among equals the line is nearest that differs
    /// only in a rounding mode or a layout.
    fn distance(&self, words: &[&str]) -> (usize, usize) {
        let is_type = |word: &str| class(word) == Some(Class::Type);
        let strangers = self.strangers(words);
        let lacks =
            self.missing().filter(|slot| is_type(self.declaration.words_of(slot)[0])).count();
        let more = lacks.saturating_sub(strangers.iter().filter(|word| is_type(word)).count());
        let is_detail =
            |word: &&str| Rounding::WORDS.contains(word) || class(word) == Some(Class::Layout);
        (self.cost() + 4 * more, usize::from(!strangers.iter().all(is_detail)))
    }

    /// The words that have no slot.
    fn strangers<'w>(&self, words: &[&'w str]) -> Vec<&'w str> {
        let unplaced = words.iter().zip(&self.slots).filter(|(_, slot)| slot.is_none());
        unplaced.map(|(word, _)| *word).collect()
    }

    /// How many words from the start of the head belong to the line's name.
    fn named(&self) -> usize {
        let in_name =
            |slot: &&Option<usize>| slot.is_some_and(|slot| slot < self.line.name().len());
        self.slots.iter().take_while(in_name).count()
    }

    fn lacks_name(&self) -> bool {
        self.missing().any(|slot| self.line.name().iter().any(|own| std::ptr::eq(own, slot)))
    }

    /// For each slot that the head needs, its words: the one that was written, or all that it takes. A word that does
    /// not fit shows what its slot takes instead.
    fn choices<'w>(&self, words: &[&'w str], strangers: &[&str]) -> Vec<Vec<&'w str>> {
        let of_slot = |(index, slot): (usize, &Slot)| {
            if let Some(position) = self.taker(index) {
                return Some(vec![words[position]]);
            }
            let field = slot.field.map(|field| &self.declaration.modifiers[usize::from(field)]);
            let is_meant =
                field.is_some_and(|field| strangers.iter().any(|word| field.words.contains(word)));
            let is_missing = self.missing().any(|missing| std::ptr::eq(missing, slot));
            (is_meant || is_missing).then(|| self.declaration.words_of(slot).to_vec())
        };
        self.line.slots.iter().enumerate().filter_map(of_slot).collect()
    }

    /// The line in real words, if it has a legal head with those that were written.
    fn shown(&self, faulty: &Faulty<'_>, words: &[&str]) -> Option<String> {
        let strangers = self.strangers(words);
        let choices = self.choices(words, &strangers);
        // Without a part of its name, or with a guess in the place of that, it is another instruction.
        let names_another = |word: &&str| {
            faulty.all_lines().any(|(declaration, line)| is_in_name(declaration, line, word))
        };
        let is_guess = self.lacks_name() && faulty.unknown_word().is_some();
        if (is_guess || self.missing().next().is_none()) && strangers.iter().any(names_another) {
            return None;
        }
        let legal = self.legal_among(choices, faulty)?;
        Some(syntax(&legal.iter().map(|words| spelled(words)).collect::<String>(), self.line))
    }

    /// The choices that have a part in some legal head. If there are too many heads to try, all stay.
    fn legal_among<'w>(
        &self,
        choices: Vec<Vec<&'w str>>,
        faulty: &Faulty<'_>,
    ) -> Option<Vec<Vec<&'w str>>> {
        let count = choices.iter().fold(1, |count, words| words.len().saturating_mul(count));
        if count > MOST_HEADS {
            return Some(choices);
        }
        let mut legal = vec![Vec::new(); choices.len()];
        for mut number in 0..count {
            let mut head = Vec::new();
            for words in &choices {
                head.push(words[number % words.len()]);
                number /= words.len();
            }
            let forms = forms_of(self.declaration, self.number, &head);
            if forms.iter().any(|form| !is_removed(form, faulty.platform)) {
                for (legal, word) in legal.iter_mut().zip(head) {
                    if !legal.contains(&word) {
                        legal.push(word);
                    }
                }
            }
        }
        legal.iter().all(|words| !words.is_empty()).then_some(legal)
    }
}

/// One word, or a set as the manual writes it.
fn spelled(words: &[&str]) -> String {
    const MOST: usize = 14;
    if let [only] = words {
        return (*only).to_owned();
    }
    let shown = words.iter().take(MOST).map(|word| word.trim_start_matches('.'));
    let shown = shown.chain((words.len() > MOST).then_some("..."));
    format!(".{{{}}}", shown.collect::<Vec<_>>().join(", "))
}

/// The nearest line of the instruction that the head names. If its name is incomplete, that of each that it may be.
pub(super) fn nearest_syntax(
    faulty: &Faulty<'_>,
    words: &[&str],
    attempts: &[Attempt],
) -> Option<String> {
    let named = attempts.iter().map(Attempt::named).max()?;
    let mut near: Vec<_> = attempts.iter().filter(|attempt| attempt.named() == named).collect();
    sort_by(&mut near, |attempt| attempt.distance(words));
    let (first, line) = near
        .iter()
        .take(MOST_LINES)
        .find_map(|attempt| Some((*attempt, attempt.shown(faulty, words)?)))?;
    let (mut declarations, mut lines) = (vec![first.declaration.name], vec![line]);
    for other in near.iter().filter(|other| first.lacks_name() && other.cost() == first.cost()) {
        if !declarations.contains(&other.declaration.name)
            && let Some(line) = other.shown(faulty, words)
        {
            declarations.push(other.declaration.name);
            lines.push(line);
        }
    }
    (lines.len() <= MOST_SHOWN).then(|| lines.join(" or "))
}
