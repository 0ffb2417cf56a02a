//! The smallest changes to a head that make its instruction legal.
//!
//! Each change is tried on the matcher, so a repair works. All of them tell which word is at fault, but only those
//! that keep the operation are offered.

use super::meaning::{
    abbreviates, differ_in_numbers, is_surely_a_slip, keeps_operands, respellings, stands_for,
};
use super::phrases::choices;
use crate::declaration::Arg;
use crate::declaration::sets::index::Index;
use crate::declaration::table::{Declaration, Line};
use crate::diagnostic::Diagnostic;
use crate::isa::gate::Platform;
use crate::isa::{Modifier, Rounding, Type, TypeClass, VectorWidth};
use crate::matcher::head::{Class, HeadWords, class, match_line, slot_of};
use crate::matcher::{Form, Outline};
use crate::order::sort_by;
use crate::text::Span;
use crate::tree::Operand;

/// A faulty instruction, and the module that it stands in.
pub(crate) struct Faulty<'a> {
    pub(crate) index: &'static Index,
    pub(crate) head: &'a HeadWords<'a>,
    /// The head as its author wrote it, if that has holes.
    pub(crate) with_holes: Option<&'a str>,
    pub(crate) source: &'a str,
    /// That of the head.
    pub(crate) span: Span,
    /// `None` if the operands could not be read.
    pub(crate) args: Option<&'a [Arg]>,
    pub(crate) by_spelling: bool,
    pub(crate) platform: Platform<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// The word at this position becomes the one that it is a misspelling of.
    Respell(usize, &'static str),
    Reorder,
    /// This word, in this field.
    Add(&'static str, Option<u8>),
    /// The word at this position.
    Drop(usize),
    Replace(usize, &'static str),
}

pub(super) struct Repair {
    pub(super) change: Change,
    pub(super) form: Form,
    head: String,
    /// Whether it is still the operation that was written.
    is_faithful: bool,
    /// Whether the author can have meant nothing else, if no other repair is faithful.
    is_certain: bool,
}

/// No line has more slots than this.
pub(super) const MOST_WORDS: usize = 64;

impl Faulty<'_> {
    /// Those that keep the operation, or all if none does.
    pub(super) fn repairs(&self) -> Vec<Repair> {
        let words = &self.head.words[..];
        let mut found = Vec::new();
        if words.len() > MOST_WORDS {
            return found;
        }
        self.respell(&mut found);
        let lines =
            || self.index.lines(words[0]).map(|(entry, number, _)| (entry.declaration, number));
        // A slip of the fingers is likelier than a wrong order, and that than a wrong word.
        for step in [Self::reorder, Self::change] {
            if found.is_empty() {
                lines().for_each(|(declaration, line)| step(self, declaration, line, &mut found));
            }
        }
        let changes: Vec<_> = found.iter().map(|repair| repair.change).collect();
        for repair in &mut found {
            repair.is_faithful = self.is_faithful(repair.change, &changes);
            repair.is_certain = repair.is_faithful && self.is_certain(repair.change, &changes);
        }
        if found.iter().any(|repair| repair.is_faithful) {
            found.retain(|repair| repair.is_faithful);
        }
        found
    }

    fn is_faithful(&self, change: Change, all: &[Change]) -> bool {
        let words = &self.head.words;
        match change {
            Change::Respell(..) | Change::Reorder | Change::Add(..) => true,
            // If the head is legal with this integer type and a word less, the sign matters to that word.
            Change::Replace(at, new) if is_integer(words[at]) && is_integer(new) => {
                !all.iter().any(is_drop)
            }
            // The lengths of the vectors tell which width, shape or dimension is meant.
            Change::Replace(at, new) => {
                stands_for(words[at], new)
                    || (differ_in_numbers(words[at], new) && self.has_vector())
            }
            Change::Drop(at) if self.is_repeated(at) => true,
            // An operation that takes no mode of rounding has nothing to round.
            Change::Drop(at) => {
                let is_other_mode = |other: &Change| match other {
                    Change::Replace(_, new) if Rounding::WORDS.contains(new) => {
                        words[at].ends_with('i') || !new.ends_with('i')
                    }
                    _ => false,
                };
                Rounding::WORDS.contains(&words[at]) && !all.iter().any(is_other_mode)
            }
        }
    }

    fn is_certain(&self, change: Change, all: &[Change]) -> bool {
        let words = &self.head.words;
        let types = words.iter().filter(|word| class(word) == Some(Class::Type)).count();
        match change {
            Change::Reorder => true,
            Change::Add(..) => !all.iter().any(is_drop),
            Change::Respell(at, meant) => is_surely_a_slip(words[at], meant),
            // A conversion that takes no rounding is exact. A division of integers is not.
            Change::Drop(at) => self.is_repeated(at) || types > 1,
            Change::Replace(at, new) => match class(new) {
                Some(Class::Type) => Type::from_word(new).map(Type::class) == Some(TypeClass::Bits),
                Some(_) => true,
                None => Rounding::WORDS.contains(&words[at]) && types > 1,
            },
        }
    }

    /// Whether it only makes the head agree with the vectors among the operands. A legal head gets no other advice.
    pub(super) fn only_regroups(&self, change: Change) -> bool {
        self.has_vector()
            && match change {
                Change::Add(word, _) => VectorWidth::WORDS.contains(&word),
                Change::Replace(at, new) => {
                    class(new) == Some(Class::Type) || differ_in_numbers(self.head.words[at], new)
                }
                _ => false,
            }
    }

    fn is_repeated(&self, at: usize) -> bool {
        let words = &self.head.words;
        words.iter().filter(|word| **word == words[at]).count() > 1
    }

    fn has_vector(&self) -> bool {
        self.args.unwrap_or_default().iter().any(|arg| matches!(arg.operand, Operand::Vector(_)))
    }

    /// The position of the first word that no line of the opcode has.
    pub(super) fn unknown_word(&self) -> Option<usize> {
        let words = &self.head.words;
        let lines = || self.index.lines(words[0]);
        words.iter().position(|word| {
            !lines().any(|(entry, _, line)| slot_of(entry.declaration, line, word).is_some())
        })
    }

    /// Every line of the set.
    pub(super) fn all_lines(&self) -> impl Iterator<Item = (&'static Declaration, &'static Line)> {
        let lines = self.index.opcodes().flat_map(|opcode| self.index.lines(opcode));
        lines.map(|(entry, _, line)| (entry.declaration, line))
    }

    /// The words that the unknown one at this position may be meant for, whether or not the rest then fits.
    pub(super) fn meant_by(&self, at: usize) -> Vec<&'static str> {
        let (opcode, word) = (self.head.words[0], self.head.words[at]);
        if at == 0 {
            return respellings(word, self.index.opcodes());
        }
        // A type that the instruction lacks is no misspelling of another type.
        if class(word).is_some() {
            return Vec::new();
        }
        let mut known: Vec<&'static str> = Vec::new();
        for (entry, _, line) in self.index.lines(opcode) {
            known.extend(line.slots.iter().flat_map(|slot| entry.declaration.words_of(slot)));
        }
        // Nor is a word that other instructions have: `.xor` is no `.or`.
        let is_real =
            self.all_lines().any(|(declaration, line)| slot_of(declaration, line, word).is_some());
        let mut meant = if is_real { Vec::new() } else { respellings(word, known.iter().copied()) };
        for whole in known {
            if abbreviates(word, whole) && !meant.contains(&whole) {
                meant.push(whole);
            }
        }
        meant
    }

    /// Adds the repairs to an error as its help, and as its fix if there is just one and the head is to blame.
    pub(super) fn advise(
        &self,
        error: Diagnostic,
        repairs: &[Repair],
        head_is_at_fault: bool,
    ) -> Diagnostic {
        // That another opcode is meant is only a guess, which the message has as a question.
        let is_guess = |repair: &Repair| {
            matches!(repair.change, Change::Respell(0, meant) if error.suggestion() == Some(meant))
                && (!repair.is_certain || error.suggestion() == Some(&repair.head))
        };
        let shown = repairs.iter().filter(|repair| repair.is_faithful && !is_guess(repair));
        let heads = shown.map(|repair| repair.head.clone()).collect();
        let error = error.with_heads(self.span, heads);
        let has_comment = self.source[self.span.range()].contains(['/', '#']);
        match repairs {
            [only]
                if only.is_certain && head_is_at_fault && self.args.is_some() && !has_comment =>
            {
                error.with_fix(self.span, &only.head)
            }
            _ => error,
        }
    }

    fn respell(&self, found: &mut Vec<Repair>) {
        let Some(at) = self.unknown_word() else { return };
        let (opcode, word) = (self.head.words[0], self.head.words[at]);
        let mut changes: Vec<_> = self.meant_by(at).into_iter().map(|meant| (at, meant)).collect();
        // The word may be a part of the name of a related instruction, as in `barrier.warp.sync`.
        let is_related = |other: &&str| other.starts_with(opcode) || opcode.starts_with(other);
        for other in self.index.opcodes().filter(is_related).filter(|_| at > 0) {
            let mut lines = self.index.lines(other);
            if lines.any(|(entry, _, line)| is_in_name(entry.declaration, line, word)) {
                changes.push((0, other));
            }
        }
        for (at, meant) in changes {
            let mut words = self.head.words.clone();
            words[at] = meant;
            for (entry, line, _) in self.index.lines(words[0]) {
                self.try_head(entry.declaration, line, &words, Change::Respell(at, meant), found);
            }
        }
    }

    fn reorder(&self, declaration: &'static Declaration, number: u8, found: &mut Vec<Repair>) {
        let line = &declaration.lines[usize::from(number)];
        let mut words = self.head.words.clone();
        let in_name =
            |word: &&str| slot_of(declaration, line, word).filter(|slot| *slot < line.name().len());
        sort_by(&mut words, |word| {
            (in_name(word).unwrap_or(MOST_WORDS), usize::from(*word == ".popc"))
        });
        self.try_head(declaration, number, &words, Change::Reorder, found);
    }

    /// Drops, replaces or adds one word.
    fn change(&self, declaration: &'static Declaration, number: u8, found: &mut Vec<Repair>) {
        let (line, written) = (&declaration.lines[usize::from(number)], &self.head.words[..]);
        let strangers =
            written.iter().filter(|word| slot_of(declaration, line, word).is_none()).count();
        if strangers > 1 {
            return;
        }
        let mut splice = |bytes: std::ops::Range<usize>, word: Option<&str>, change| {
            let words = [&written[..bytes.start], word.as_slice(), &written[bytes.end..]].concat();
            self.try_head(declaration, number, &words, change, found);
        };
        for (at, old) in written.iter().enumerate().skip(1) {
            splice(at..at + 1, None, Change::Drop(at));
            for slot in line.slots {
                let field = slot.field.map(|field| &declaration.modifiers[usize::from(field)]);
                let is_alternative = field.is_some_and(|field| field.words.contains(old));
                for new in declaration.words_of(slot).iter().filter(|new| *new != old) {
                    if is_alternative || (class(old).is_some() && stands_for(old, new)) {
                        splice(at..at + 1, Some(new), Change::Replace(at, new));
                    }
                }
            }
        }
        for (position, slot) in line.slots.iter().enumerate().skip(1).filter(|_| strangers == 0) {
            let at = place_for(declaration, line, position, written);
            for word in declaration.words_of(slot) {
                // A name can be a vector register, but hardly one is.
                if !VectorWidth::WORDS.contains(word) || self.has_vector() {
                    splice(at..at, Some(word), Change::Add(word, slot.field));
                }
            }
        }
    }

    fn try_head(
        &self,
        declaration: &'static Declaration,
        line: u8,
        words: &[&str],
        change: Change,
        found: &mut Vec<Repair>,
    ) {
        let is_meant = match change {
            Change::Respell(..) => true,
            Change::Replace(at, new) => stands_for(self.head.words[at], new),
            _ => false,
        };
        if !is_meant && !keeps_operands(&self.head.words, words) {
            return;
        }
        let is_legal = |form: &Form| match self.args {
            None => self.platform.has(form, &form.fields()),
            Some(args) => {
                form.takes(args, Outline::of(args), self.by_spelling)
                    && form.with_args(args, |fields| self.platform.has(form, fields))
            }
        };
        let Some(form) = forms_of(declaration, line, words).into_iter().find(is_legal) else {
            return;
        };
        let head = form.head();
        if found.iter().all(|known| known.head != head) {
            found.push(Repair { change, form, head, is_faithful: false, is_certain: false });
        }
    }
}

fn is_drop(change: &Change) -> bool {
    matches!(change, Change::Drop(_))
}

fn is_integer(word: &str) -> bool {
    Type::from_word(word).is_some_and(Type::is_integer)
}

/// The forms that this line gives the head, and that break no rule.
pub(super) fn forms_of(declaration: &'static Declaration, line: u8, words: &[&str]) -> Vec<Form> {
    let head = HeadWords { words: words.to_vec(), unbroken: words.len() };
    match match_line(declaration, &declaration.lines[usize::from(line)], &head) {
        Some(values) => Form::all(declaration, line, &values, &|_, broken| !broken),
        None => Vec::new(),
    }
}

/// Where among the written words the one for this slot goes.
pub(super) fn place_for(
    declaration: &Declaration,
    line: &Line,
    slot: usize,
    written: &[&str],
) -> usize {
    if slot >= line.name().len() {
        return written.len();
    }
    written.iter().take_while(|word| slot_of(declaration, line, word) < Some(slot)).count()
}

pub(super) fn is_in_name(declaration: &Declaration, line: &Line, word: &str) -> bool {
    slot_of(declaration, line, word).is_some_and(|slot| slot < line.name().len())
}

/// The words that repairs add, as a phrase.
pub(super) fn additions(repairs: &[Repair]) -> Option<String> {
    let added = repairs.iter().filter_map(|repair| match repair.change {
        Change::Add(word, field) => Some((word, field, repair.form.declaration)),
        _ => None,
    });
    let (_, field, declaration) = added.clone().next()?;
    let field = field.filter(|_| added.clone().all(|(_, other, _)| other == field));
    Some(choices(declaration, field, &added.map(|(word, ..)| word).collect::<Vec<_>>()))
}
