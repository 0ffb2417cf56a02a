//! What is wrong with an opcode and its modifiers.

use super::phrases::{choices, syntax_help};
use super::repair::{Change, Faulty, MOST_WORDS, Repair, additions};
use crate::declaration::sets::index::Index;
use crate::declaration::table::{Declaration, Line, Slot};
use crate::diagnostic::{Code, Diagnostic, clipped, nearest};
use crate::isa::gate::GateOption;
use crate::matcher::Form;
use crate::matcher::head::{Class, HeadWords, class, keep_order, missing, slot_of};
use crate::order::sort_by;
use crate::text::Span;

/// The error for a head that no line takes.
#[cold]
pub(crate) fn head(faulty: &Faulty<'_>) -> Diagnostic {
    let Faulty { index, head, source, span, .. } = *faulty;
    let (words, repairs) = (&head.words[..head.words.len().min(MOST_WORDS + 1)], faulty.repairs());
    let lines = index.lines(words[0]);
    let attempts: Vec<_> =
        lines.map(|(entry, _, line)| Attempt::new(entry.declaration, line, words)).collect();
    let Some(best) = attempts.iter().min_by_key(|attempt| attempt.cost()) else {
        let guess = respelled(&repairs).or_else(|| nearest(words[0], &mut index.opcodes()));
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
    let error =
        Diagnostic::error(code, span, message).with_help(syntax_help(&best.head(words), best.line));
    let meant = unknown.and_then(|at| diagnosis.meant_by(words[at]));
    faulty.advise(error.meaning(meant), &repairs, true)
}

fn respelled(repairs: &[Repair]) -> Option<&'static str> {
    match repairs.first()?.change {
        Change::Respell(word) => Some(word),
        _ => None,
    }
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

/// The words put into a line's slots as far as they go, in any order but that of types and state spaces.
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
        Self { declaration, line, slots, filled }
    }

    fn missing(&self) -> impl Iterator<Item = &'static Slot> {
        missing(self.line, self.filled)
    }

    /// A word that was written counts for more than one that was left out.
    fn cost(&self) -> usize {
        3 * self.slots.iter().filter(|slot| slot.is_none()).count() + 2 * self.missing().count()
    }

    /// The head of the line in real words: those written that fit it, and the choices for what it lacks.
    fn head(&self, words: &[&str]) -> String {
        const MOST: usize = 14;
        let spell = |(index, slot): (usize, &Slot)| match self.taker(index) {
            Some(position) => words[position].to_owned(),
            None if !self.missing().any(|missing| std::ptr::eq(missing, slot)) => String::new(),
            None => match self.declaration.words_of(slot) {
                [only] => (*only).to_owned(),
                all => {
                    let shown = all.iter().take(MOST).map(|word| &word[1..]);
                    let shown = shown.chain((all.len() > MOST).then_some("..."));
                    format!(".{{{}}}", shown.collect::<Vec<_>>().join(", "))
                }
            },
        };
        self.line.slots.iter().enumerate().map(spell).collect()
    }

    /// The position of the word that fills this slot.
    fn taker(&self, slot: usize) -> Option<usize> {
        self.slots.iter().position(|taken| *taken == Some(slot))
    }

    fn knows(&self, word: &str) -> bool {
        slot_of(self.declaration, self.line, word).is_some()
    }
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
            Change::Drop(position) | Change::Replace(position) => Some(position),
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
        let fits = |line: &Attempt| Attempt::new(line.declaration, line.line, words).cost() == 0;
        self.attempts.iter().any(fits)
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

    fn meant_by(&self, word: &str) -> Option<&'static str> {
        // A type that the instruction lacks is no misspelling of another type.
        let mut lines: Vec<_> = self.attempts.iter().filter(|_| class(word).is_none()).collect();
        // Among words that are as near, those of the nearest lines come first.
        sort_by(&mut lines, |line| (line.cost(), 0));
        let vocabulary = lines.iter().flat_map(|each| {
            each.line.slots.iter().flat_map(|slot| each.declaration.words_of(slot))
        });
        respelled(self.repairs).or_else(|| nearest(word, &mut vocabulary.copied()))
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
