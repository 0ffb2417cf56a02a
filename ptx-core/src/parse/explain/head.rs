//! What is wrong with an opcode and its modifiers.

use super::phrases::{choices, syntax_help};
use crate::declaration::set::Index;
use crate::declaration::table::{Declaration, Line, Slot};
use crate::diagnostic::{Code, Diagnostic, clipped, nearest};
use crate::matcher::head::{HeadWords, keep_order, missing};
use crate::span::Span;

/// No line has more slots than this, so further words add nothing to the explanation.
const MOST_WORDS: usize = 65;

/// The error for a head that no line takes. `span` is where it stands in `source`.
#[cold]
pub(crate) fn head(index: &Index, head: &HeadWords<'_>, source: &str, span: Span) -> Diagnostic {
    let words = &head.words[..head.words.len().min(MOST_WORDS)];
    let attempts: Vec<Attempt> = index
        .lines(words[0])
        .map(|(entry, _, line)| Attempt::new(entry.declaration, line, words))
        .collect();
    let Some(best) = attempts.iter().min_by_key(|attempt| attempt.rank()) else {
        let guess = did_you_mean(nearest(words[0], &mut index.opcodes()));
        let start = span.range().start;
        let message = format!("unknown instruction {}{guess}", clipped(words[0]));
        return Diagnostic::error(
            Code::UnknownOpcode,
            Span::new(start..start + words[0].len()),
            message,
        );
    };
    let (code, culprit, message) =
        Diagnosis { words, unbroken: head.unbroken, attempts: &attempts, best }.first_fault();
    let span =
        culprit.and_then(|position| word_span(source, span, &words[..=position])).unwrap_or(span);
    Diagnostic::error(code, span, message).with_help(syntax_help(best.line))
}

fn did_you_mean(guess: Option<&str>) -> String {
    guess.map(|guess| format!("; did you mean {guess}?")).unwrap_or_default()
}

/// The span of the last of these words, which start the head.
fn word_span(source: &str, head: Span, words: &[&str]) -> Option<Span> {
    let mut found = head.range().start..head.range().start;
    for word in words {
        let start = found.end + source.get(found.end..head.range().end)?.find(word)?;
        found = start..start + word.len();
    }
    Some(Span::new(found))
}

/// The words put into a line's slots as far as they go, in any order.
struct Attempt {
    declaration: &'static Declaration,
    line: &'static Line,
    /// The slot of each word.
    slots: Vec<Option<usize>>,
    filled: u64,
}

impl Attempt {
    fn new(declaration: &'static Declaration, line: &'static Line, words: &[&str]) -> Self {
        let mut filled = 0;
        let mut place = |word: &&str| {
            let free = |index: &usize| {
                filled >> index & 1 == 0 && declaration.words_of(&line.slots[*index]).contains(word)
            };
            let index = (0..line.slots.len()).find(free)?;
            filled |= 1 << index;
            Some(index)
        };
        let slots = words.iter().map(&mut place).collect();
        Self { declaration, line, slots, filled }
    }

    fn missing(&self) -> impl Iterator<Item = &'static Slot> {
        missing(self.line, self.filled)
    }

    /// A word that was written counts for more than one that was left out.
    fn cost(&self) -> usize {
        3 * self.slots.iter().filter(|slot| slot.is_none()).count() + 2 * self.missing().count()
    }

    /// Of lines that cost the same, those come first that take the types in their written order.
    fn rank(&self) -> (usize, bool) {
        let slots = || self.slots.iter().flatten().copied();
        let swapped = slots().enumerate().any(|(position, slot)| {
            slots().take(position).any(|earlier| {
                earlier > slot
                    && keep_order(
                        self.declaration,
                        &self.line.slots[slot],
                        &self.line.slots[earlier],
                    )
            })
        });
        (self.cost(), swapped)
    }

    fn knows(&self, word: &str) -> bool {
        self.line.slots.iter().any(|slot| self.declaration.words_of(slot).contains(&word))
    }
}

struct Diagnosis<'a> {
    words: &'a [&'a str],
    unbroken: usize,
    attempts: &'a [Attempt],
    best: &'a Attempt,
}

/// A code, the position of the word at fault, and a message.
type Fault = (Code, Option<usize>, String);

impl Diagnosis<'_> {
    fn first_fault(&self) -> Fault {
        self.unknown_word()
            .or_else(|| self.surplus_word())
            .or_else(|| self.missing_word())
            .unwrap_or_else(|| self.wrong_order())
    }

    /// The words that fill the name of the nearest line.
    fn name(&self) -> String {
        (0..self.best.line.name().len()).filter_map(|slot| self.word_in(slot)).collect()
    }

    fn word_in(&self, slot: usize) -> Option<&str> {
        Some(self.words[self.best.slots.iter().position(|taken| *taken == Some(slot))?])
    }

    fn unknown_word(&self) -> Option<Fault> {
        let position = self
            .words
            .iter()
            .position(|word| !self.attempts.iter().any(|line| line.knows(word)))?;
        let word = self.words[position];
        // Among words that are as near, those of the nearest lines come first.
        let mut vocabulary = Vec::new();
        for cost in 0..=self.attempts.iter().fold(0, |most, line| most.max(line.cost())) {
            for line in self.attempts.iter().filter(|line| line.cost() == cost) {
                for slot in line.line.slots {
                    vocabulary.extend_from_slice(line.declaration.words_of(slot));
                }
            }
        }
        let guess = did_you_mean(nearest(word, &mut vocabulary.into_iter()));
        let message = format!("unknown modifier {} for {}{guess}", clipped(word), self.name());
        Some((Code::UnknownModifier, Some(position), message))
    }

    fn surplus_word(&self) -> Option<Fault> {
        let position = self.best.slots.iter().position(Option::is_none)?;
        let (word, name) = (self.words[position], self.name());
        let Attempt { declaration, line, .. } = self.best;
        let same_slot =
            line.slots.iter().position(|slot| declaration.words_of(slot).contains(&word));
        let together =
            |other: &&str| self.attempts.iter().any(|line| line.knows(word) && line.knows(other));
        let message = match (
            same_slot.and_then(|slot| self.word_in(slot)),
            self.words[1..].iter().find(|other| !together(other)),
        ) {
            (Some(other), _) if other == word => format!("{word} is given too often"),
            (Some(other), _) => format!("{name} takes only one of {other} and {word}"),
            (None, Some(other)) => format!("{word} cannot be combined with {other}"),
            (None, None) => format!("{word} does not fit this form of {name}"),
        };
        Some((Code::ModifierConflict, Some(position), message))
    }

    fn missing_word(&self) -> Option<Fault> {
        let wanted = self.best.missing().next()?;
        // Every line that is as near offers its own words.
        let mut words = Vec::new();
        for line in self.attempts.iter().filter(|line| line.rank() == self.best.rank()) {
            for word in
                line.missing().next().map_or(&[][..], |slot| line.declaration.words_of(slot))
            {
                if !words.contains(word) {
                    words.push(*word);
                }
            }
        }
        let in_group = |slot: &Option<usize>| {
            wanted.group != 0
                && slot.is_some_and(|slot| self.best.line.slots[slot].group == wanted.group)
        };
        let without_it = |position: &usize| {
            let mut rest = self.words.to_vec();
            rest.remove(*position);
            self.attempts
                .iter()
                .any(|line| Attempt::new(line.declaration, line.line, &rest).cost() == 0)
        };
        let partner = self.best.slots.iter().position(in_group).or_else(|| {
            (self.best.line.name().len()..self.words.len())
                .find(without_it)
                .filter(|_| self.words.len() > 2)
        });
        let subject =
            partner.map_or_else(|| self.words.concat(), |position| self.words[position].to_owned());
        let message =
            format!("{subject} needs {}", choices(self.best.declaration, wanted.field, &words));
        Some((Code::MissingModifier, partner, message))
    }

    fn wrong_order(&self) -> Fault {
        let Attempt { declaration, line, slots, .. } = self.best;
        let slots: Vec<usize> = slots.iter().flatten().copied().collect();
        for (position, &slot) in slots.iter().enumerate() {
            let word = self.words[position];
            let mut overtaken =
                slots[..position].iter().zip(self.words).filter(|(earlier, _)| **earlier > slot);
            let message = if slot < line.name().len() {
                (overtaken.next().is_some() || position >= self.unbroken).then(|| {
                    format!(
                        "{word} is part of the name {}, which must come first and in one piece",
                        self.name()
                    )
                })
            } else {
                overtaken
                    .find(|(earlier, _)| keep_order(declaration, &line.slots[slot], &line.slots[**earlier]))
                    .map(|(_, other)| format!("{word} must come before {other}, or the instruction means something else"))
            };
            if let Some(message) = message {
                return (Code::ModifierOrder, Some(position), message);
            }
        }
        (
            Code::ModifierOrder,
            None,
            format!("no form of {} has its modifiers in this order", self.name()),
        )
    }
}
