//! What is wrong with an opcode and its modifiers.

use super::meaning::is_surely_a_slip;
use super::nearest::{Attempt, nearest_syntax};
use super::phrases::{choices, with_syntax};
use super::repair::{Change, Faulty, MOST_WORDS, Repair, additions};
use crate::declaration::sets::index::Index;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::isa::gate::GateOption;
use crate::matcher::Form;
use crate::matcher::head::{HeadWords, class, keep_order, slot_of};
use crate::text::Span;

/// The error for a head that no line takes.
#[cold]
pub(crate) fn head(faulty: &Faulty<'_>) -> Diagnostic {
    let Faulty { index, head, source, span, .. } = *faulty;
    let (words, repairs) = (&head.words[..head.words.len().min(MOST_WORDS + 1)], faulty.repairs());
    let lines = index.lines(words[0]);
    let attempts: Vec<_> =
        lines.map(|(entry, number, _)| Attempt::new(entry.declaration, number, words)).collect();
    let Some(best) = attempts.iter().min_by_key(|attempt| attempt.cost()) else {
        let guess = meant(faulty, 0, &repairs);
        let start = span.range().start;
        let message = format!("unknown instruction {}", clipped(words[0]));
        let opcode = Span::new(start..start + words[0].len());
        let error = Diagnostic::error(Code::UnknownOpcode, opcode, message);
        return faulty.advise(error.meaning(guess), &repairs, true);
    };
    let diagnosis =
        Diagnosis { words, unbroken: head.unbroken, attempts: &attempts, best, repairs: &repairs };
    let unknown = faulty.unknown_word().filter(|at| *at < words.len());
    let (code, culprit, message) = diagnosis.first_fault(unknown);
    let span =
        culprit.and_then(|position| word_span(source, span, &words[..=position])).unwrap_or(span);
    let error = Diagnostic::error(code, span, message);
    let error = with_syntax(error, nearest_syntax(faulty, words, &attempts));
    let guess = unknown.and_then(|at| meant(faulty, at, &repairs));
    faulty.advise(error.meaning(guess), &repairs, true)
}

/// The word that the unknown one at this position stands for, if there is no doubt which.
fn meant(faulty: &Faulty<'_>, at: usize, repairs: &[Repair]) -> Option<&'static str> {
    let respelled = |repair: &Repair| match repair.change {
        Change::Respell(position, word) if position == at => Some(word),
        _ => None,
    };
    let mut words: Vec<_> = repairs.iter().filter_map(respelled).collect();
    if repairs.is_empty() {
        // The statement has a second fault, or the guess is wrong: `mod d, a, b` is no `mov`.
        words = faulty.meant_by(at);
        words.retain(|word| is_surely_a_slip(faulty.head.words[at], word));
    }
    words.first().copied().filter(|first| words.iter().all(|word| word == first))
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

struct Diagnosis<'a> {
    words: &'a [&'a str],
    unbroken: usize,
    attempts: &'a [Attempt],
    best: &'a Attempt,
    repairs: &'a [Repair],
}

/// A code, the position of the word at fault, and a message.
type Fault = (Code, Option<usize>, String);

impl Diagnosis<'_> {
    fn first_fault(&self, unknown: Option<usize>) -> Fault {
        (unknown.map(|position| self.unknown_word(position)))
            .or_else(|| self.repairable())
            .or_else(|| self.swapped())
            .or_else(|| self.surplus_word())
            .or_else(|| self.missing_word())
            .unwrap_or_else(|| self.wrong_order())
    }

    /// Where the repairs agree on what is wrong, they know better than the nearest line.
    fn repairable(&self) -> Option<Fault> {
        if let Some(wanted) = additions(self.repairs) {
            return Some(self.needs(wanted));
        }
        let position = |repair: &Repair| match repair.change {
            Change::Drop(position) | Change::Replace(position, _) => Some(position),
            _ => None,
        };
        // Where a line takes all the words, only their order is wrong.
        let at = position(self.repairs.first().filter(|_| self.best.cost() > 0)?)
            .filter(|at| self.repairs.iter().all(|each| position(each) == Some(*at)))?;
        let word = self.words[at];
        if self.words.iter().filter(|other| **other == word).count() > 1 {
            return Some((Code::ModifierConflict, Some(at), format!("{word} is given too often")));
        }
        // The nearest line has more to say about a word that it knows.
        if self.best.knows(word) && self.surplus_word().is_some_and(|fault| fault.1 == Some(at)) {
            return None;
        }
        let rest = [&self.words[..at], &self.words[at + 1..]].concat().concat();
        Some((Code::ModifierConflict, Some(at), format!("{rest} does not take {word}")))
    }

    /// Swapping two types or state spaces gives another instruction, so that is never the advice.
    fn swapped(&self) -> Option<Fault> {
        let words = self.words;
        let pairs =
            (0..words.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let mut alike =
            pairs.filter(|&(a, b)| class(words[a]).is_some() && class(words[a]) == class(words[b]));
        let (first, second) = alike.find(|&(first, second)| {
            let mut other = words.to_vec();
            other.swap(first, second);
            self.best.cost() > 0 && self.fits_a_line(&other)
        })?;
        let (a, b) = (words[first], words[second]);
        let message = format!(
            "no form of {} has {a} before {b} with these modifiers; their order says which operand has which",
            self.name()
        );
        Some((Code::ModifierOrder, Some(second), message))
    }

    fn fits_a_line(&self, words: &[&str]) -> bool {
        self.attempts.iter().any(|line| line.would_take(words))
    }

    /// The words that fill the name of the nearest line.
    fn name(&self) -> String {
        (0..self.best.line.name().len()).filter_map(|slot| self.word_in(slot)).collect()
    }

    fn word_in(&self, slot: usize) -> Option<&str> {
        Some(self.words[self.best.taker(slot)?])
    }

    fn unknown_word(&self, position: usize) -> Fault {
        let message =
            format!("unknown modifier {} for {}", clipped(self.words[position]), self.name());
        (Code::UnknownModifier, Some(position), message)
    }

    fn surplus_word(&self) -> Option<Fault> {
        let position = self.best.slots.iter().position(Option::is_none)?;
        let (word, name) = (self.words[position], self.name());
        let same_slot = slot_of(self.best.declaration, self.best.line, word);
        let together =
            |other: &&str| self.attempts.iter().any(|line| line.knows(word) && line.knows(other));
        let stranger = self.words[1..].iter().find(|other| !together(other));
        let message = match (same_slot.and_then(|slot| self.word_in(slot)), stranger) {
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
        for line in self.attempts.iter().filter(|line| line.cost() == self.best.cost()) {
            for word in line.missing().take(1).flat_map(|slot| line.declaration.words_of(slot)) {
                if !words.contains(word) {
                    words.push(*word);
                }
            }
        }
        Some(self.needs(choices(self.best.declaration, wanted.field, &words)))
    }

    /// Blames the word that brings the need, if there is one.
    fn needs(&self, wanted: String) -> Fault {
        let group = self.best.missing().next().map_or(0, |slot| slot.group);
        let in_group = |slot: &Option<usize>| {
            group != 0 && slot.is_some_and(|slot| self.best.line.slots[slot].group == group)
        };
        let without_it = |position: &usize| {
            self.fits_a_line(&[&self.words[..*position], &self.words[position + 1..]].concat())
        };
        let partner = self.best.slots.iter().position(in_group).or_else(|| {
            (self.best.line.name().len()..self.words.len())
                .find(without_it)
                .filter(|_| self.words.len() > 2)
        });
        let subject =
            partner.map_or_else(|| self.words.concat(), |position| self.words[position].to_owned());
        (Code::MissingModifier, partner, format!("{subject} needs {wanted}"))
    }

    fn wrong_order(&self) -> Fault {
        let Attempt { declaration, line, slots, .. } = self.best;
        let name = self.name();
        let slots: Vec<usize> = slots.iter().flatten().copied().collect();
        for (position, &slot) in slots.iter().enumerate() {
            let word = self.words[position];
            let mut overtaken =
                slots[..position].iter().zip(self.words).filter(|(earlier, _)| **earlier > slot);
            let is_fixed =
                |other: usize| keep_order(declaration, &line.slots[slot], &line.slots[other]);
            if slot < line.name().len() {
                if overtaken.next().is_some() || position >= self.unbroken {
                    let message = format!(
                        "{word} is part of the name {name}, which must come first and in one piece"
                    );
                    return (Code::ModifierOrder, Some(position), message);
                }
            } else if let Some((_, other)) = overtaken.find(|(earlier, _)| is_fixed(**earlier)) {
                let message = format!("{word} must come before {other}");
                return (Code::ModifierOrder, Some(position), message);
            }
        }
        (Code::ModifierOrder, None, format!("no form of {name} has its modifiers in this order"))
    }
}

/// Says only that no form fits, which costs no search for the nearest.
#[cold]
pub(crate) fn briefly(index: &Index, head: &HeadWords<'_>, span: Span) -> Diagnostic {
    let opcode = clipped(head.words[0]);
    if index.lines(head.words[0]).next().is_none() {
        let message = format!("unknown instruction {opcode}");
        return Diagnostic::error(Code::UnknownOpcode, span, message);
    }
    let message = format!("no form of {opcode} has these modifiers and operands");
    Diagnostic::error(Code::IllegalCombination, span, message)
}

/// The error for a form that only versions before the module's have.
#[cold]
pub(crate) fn removed(faulty: &Faulty<'_>, form: &Form, span: Span) -> Diagnostic {
    let until = GateOption { version: form.until, targets: &[] };
    let error = faulty.platform.removal(&until, &form.head(), span);
    faulty.advise(error, &faulty.repairs(), true)
}

/// The error for a name such as `table.1`, which compilers of other languages let slip.
pub(crate) fn dot_in_name(name: &str, span: Span) -> Diagnostic {
    let message = format!("a name cannot hold a dot, as `{}` does", clipped(name));
    let error = Diagnostic::error(Code::Syntax, span, message);
    error.with_help(format!("write {} wherever it stands", clipped(&name.replace('.', "_$_"))))
}
