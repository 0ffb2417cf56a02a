//! Matching the words of a head to the slots of a syntax line, in any order that ptxas allows.

use crate::declaration::sets::index::{Entry, Index};
use crate::declaration::table::{Declaration, Line, MAX_FIELDS, Slot, StandIn, Values};
use crate::isa::{Modifier, Space, Type};

/// The words of a head as they were written.
pub(crate) struct HeadWords<'a> {
    pub(crate) words: Vec<&'a str>,
    /// How many of them come before the first blank. The name must lie within these.
    pub(crate) unbroken: usize,
}

/// The values that this line gives to the head, if it takes every word.
pub(crate) fn match_line(
    declaration: &Declaration,
    line: &Line,
    head: &HeadWords<'_>,
) -> Option<Values> {
    if head.words.len() > line.slots.len() {
        return None;
    }
    let mut search = Search { declaration, line, head, values: [0; MAX_FIELDS] };
    search.place(0, 0).then_some(search.values)
}

/// How many pairs of the head's words stand in another order on this line.
pub(crate) fn disorder(
    declaration: &Declaration,
    line: &Line,
    values: &Values,
    head: &HeadWords<'_>,
) -> usize {
    let mut written = head.words.clone();
    let passed = declaration.spell(line.slots, values).filter_map(|word| {
        written.iter().position(|other| *other == word).inspect(|at| _ = written.remove(*at))
    });
    passed.sum()
}

/// The first slot of the line that takes this word.
pub(crate) fn slot_of(declaration: &Declaration, line: &Line, word: &str) -> Option<usize> {
    line.slots.iter().position(|slot| declaration.words_of(slot).contains(&word))
}

/// Whether a line can print these values.
pub(crate) fn holds_values(declaration: &Declaration, line: &Line, values: &Values) -> bool {
    let (mut filled, mut fields) = (0, 0);
    for (index, slot) in line.slots.iter().enumerate() {
        if let Some(field) = slot.field {
            match declaration.word(values, field) {
                Some(word) if declaration.words_of(slot).contains(&word) => fields += 1,
                Some(_) => return false,
                None => continue,
            }
        }
        filled |= 1 << index;
    }
    fields == values.iter().filter(|value| **value != 0).count()
        && missing(line, filled).next().is_none()
}

/// The slots that must be filled and are not. `filled` has a bit for each slot.
pub(crate) fn missing(line: &Line, filled: u64) -> impl Iterator<Item = &'static Slot> {
    let slots = line.slots.iter().enumerate();
    let taken = slots.clone().filter(|(index, _)| filled >> index & 1 != 0);
    let started = taken.fold(1_u64, |groups, (_, slot)| groups | 1 << slot.group);
    let empty = slots.filter(move |(index, _)| filled >> index & 1 == 0).map(|(_, slot)| slot);
    empty.filter(move |slot| started >> slot.group & 1 != 0)
}

struct Search<'a> {
    declaration: &'a Declaration,
    line: &'a Line,
    head: &'a HeadWords<'a>,
    values: Values,
}

impl Search<'_> {
    /// Places the words from `next` on. It backtracks only where two slots take the same word.
    fn place(&mut self, next: usize, filled: u64) -> bool {
        let Some(&word) = self.head.words.get(next) else {
            return missing(self.line, filled).next().is_none();
        };
        for (index, slot) in self.line.slots.iter().enumerate() {
            if filled >> index & 1 == 0
                && self.declaration.words_of(slot).contains(&word)
                && self.in_order(next, index, filled)
                && self.place(next + 1, filled | 1 << index)
            {
                if let Some(field) = slot.field.map(usize::from) {
                    let words = self.declaration.modifiers[field].words;
                    let position = words.iter().position(|known| *known == word);
                    self.values[field] = position.map_or(0, |position| position as u16 + 1);
                }
                return true;
            }
        }
        false
    }

    /// Whether the word at `position` may take this slot after the slots that are already filled.
    fn in_order(&self, position: usize, index: usize, filled: u64) -> bool {
        let overtaken = filled >> index;
        if index < usize::from(self.line.name_length) {
            return overtaken == 0 && position < self.head.unbroken;
        }
        let slots = &self.line.slots[index..];
        (1..slots.len())
            .filter(|later| overtaken >> later & 1 != 0)
            .all(|later| !keep_order(self.declaration, &slots[0], &slots[later]))
    }
}

/// Whether position gives these two slots their meaning, so that their words cannot be swapped.
pub(crate) fn keep_order(declaration: &Declaration, a: &Slot, b: &Slot) -> bool {
    let (a, b) = (declaration.words_of(a), declaration.words_of(b));
    let class = |word: &str| match declaration.stand_in(word) {
        Some(StandIn::Type(_)) => Some(Class::Type),
        Some(StandIn::Space(_)) => Some(Class::Space),
        None => class(word),
    };
    (class(a[0]).is_some() && class(a[0]) == class(b[0])) || a.iter().any(|word| b.contains(word))
}

/// A kind of word whose position among its like gives it its meaning.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Type,
    Space,
    Layout,
    BitOperation,
}

pub(crate) fn class(word: &str) -> Option<Class> {
    match word {
        ".row" | ".col" => Some(Class::Layout),
        ".and" | ".xor" | ".popc" => Some(Class::BitOperation),
        // The size of a tensor map is no type to ptxas, so it may stand on either side of one.
        ".b1024" => None,
        _ if Space::WORDS.contains(&word) => Some(Class::Space),
        _ if Type::WORDS.contains(&word) => Some(Class::Type),
        _ => None,
    }
}

impl Index {
    /// The lines that take this head, with the values that they give it.
    pub(crate) fn matches<'a, 'h>(
        &'a self,
        head: &'h HeadWords<'_>,
    ) -> impl Iterator<Item = (&'a Entry, u8, Values)> + use<'a, 'h> {
        self.lines(head.words[0]).filter_map(move |(entry, number, line)| {
            Some((entry, number, match_line(entry.declaration, line, head)?))
        })
    }
}
