//! The heads that a head with holes can become.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::declaration::sets::index::Index;
use crate::declaration::table::{Declaration, Line, Values};
use crate::matcher::head::{HeadWords, match_line};

/// How many words are tried. The number of heads grows exponentially with that of the holes.
const MOST_STEPS: usize = 20_000;

/// One word of a head.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Written<'a> {
    Word(&'a str),
    /// One modifier, or none.
    One,
    /// Any number of them.
    Many,
}

type Visit<'v, 'a> =
    &'v mut dyn FnMut(&'static Declaration, u8, &Values, &[&'a str]) -> ControlFlow<()>;

/// Gives `visit` each line that takes some filling of the holes, with its values and the words. It breaks if `visit`
/// does, or if there are too many to try.
pub(crate) fn completions<'a>(
    index: &Index,
    head: &[Written<'a>],
    visit: Visit<'_, 'a>,
) -> ControlFlow<()> {
    let Some(Written::Word(opcode)) = head.first().filter(|_| head.len() <= u64::BITS as usize)
    else {
        return Continue(());
    };
    let mut left = MOST_STEPS;
    for (entry, number, line) in index.lines(opcode) {
        let declaration = entry.declaration;
        let slots_of = |word: &str| {
            let slots = line
                .slots
                .iter()
                .enumerate()
                .filter(|(_, slot)| declaration.words_of(slot).contains(&word));
            slots.fold(0_u64, |bits, (index, _)| bits | 1 << index)
        };
        let fixed = Vec::from_iter(head.iter().filter_map(|each| match each {
            Written::Word(word) => Some(slots_of(word)),
            _ => None,
        }));
        if fixed.contains(&0) || fixed.len() > line.slots.len() {
            continue;
        }
        let required = line.slots.iter().enumerate().filter(|(_, slot)| slot.group == 0);
        let required = required.fold(0, |bits, (index, _)| bits | 1 << index);
        let unmet = fixed.iter().fold(required, |unmet, slots| unmet & !slots);
        let taken = fixed
            .iter()
            .filter(|slots| slots.is_power_of_two())
            .fold(0, |taken, slot| taken | slot);
        let mut search =
            Search { declaration, number, line, unmet, words: Vec::new(), left: &mut left, visit };
        search.fill(head, taken, 0)?;
    }
    Continue(())
}

struct Search<'s, 'a> {
    declaration: &'static Declaration,
    number: u8,
    line: &'static Line,
    /// A bit for each required slot that no written word can fill.
    unmet: u64,
    words: Vec<&'a str>,
    left: &'s mut usize,
    visit: Visit<'s, 'a>,
}

impl<'a> Search<'_, 'a> {
    /// `taken` has a bit for each slot that is known to be filled. The next hole takes slots from `first` on.
    fn fill(&mut self, rest: &[Written<'a>], taken: u64, first: usize) -> ControlFlow<()> {
        let holes = rest.iter().filter(|each| **each == Written::One).count();
        if (self.unmet & !taken).count_ones() as usize > holes && !rest.contains(&Written::Many) {
            return Continue(());
        }
        let Some((next, after)) = rest.split_first() else { return self.finish() };
        if let Written::Word(word) = next {
            return self.with(word, after, taken, 0);
        }
        self.fill(after, taken, 0)?;
        for (index, slot) in self
            .line
            .slots
            .iter()
            .enumerate()
            .skip(first)
            .filter(|(index, _)| taken >> index & 1 == 0)
        {
            let (rest, first) = if *next == Written::Many { (rest, index + 1) } else { (after, 0) };
            for word in self.declaration.words_of(slot) {
                self.with(word, rest, taken | 1 << index, first)?;
            }
        }
        Continue(())
    }

    fn with(
        &mut self,
        word: &'a str,
        rest: &[Written<'a>],
        taken: u64,
        first: usize,
    ) -> ControlFlow<()> {
        *self.left = self.left.checked_sub(1).map_or(Break(()), Continue)?;
        self.words.push(word);
        self.fill(rest, taken, first)?;
        self.words.pop();
        Continue(())
    }

    fn finish(&mut self) -> ControlFlow<()> {
        let head = HeadWords { words: self.words.clone(), unbroken: self.words.len() };
        match match_line(self.declaration, self.line, &head) {
            Some(values) => (self.visit)(self.declaration, self.number, &values, &self.words),
            None => Continue(()),
        }
    }
}
