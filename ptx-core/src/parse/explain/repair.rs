//! The smallest changes to a head that make its instruction legal.
//!
//! Each change is tried on the matcher, so a repair that is offered works.

use super::phrases::choices;
use crate::declaration::Arg;
use crate::declaration::sets::index::Index;
use crate::declaration::table::Declaration;
use crate::diagnostic::{Diagnostic, one_of, slips};
use crate::isa::gate::Platform;
use crate::matcher::head::{Class, HeadWords, class, match_line, slot_of};
use crate::matcher::{Form, Outline};
use crate::order::sort_by;
use crate::text::Span;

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
    /// A word that no line knows becomes the one that it is a misspelling of.
    Respell(&'static str),
    Reorder,
    /// This word, in this field.
    Add(&'static str, Option<u8>),
    /// The word at this position.
    Drop(usize),
    Replace(usize),
}

pub(super) struct Repair {
    pub(super) change: Change,
    pub(super) form: Form,
    head: String,
}

/// No line has more slots than this.
pub(super) const MOST_WORDS: usize = 64;

impl Faulty<'_> {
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
        found
    }

    /// The position of the first word that no line of the opcode has.
    pub(super) fn unknown_word(&self) -> Option<usize> {
        let words = &self.head.words;
        let lines = || self.index.lines(words[0]);
        words.iter().position(|word| {
            !lines().any(|(entry, _, line)| slot_of(entry.declaration, line, word).is_some())
        })
    }

    /// Adds the repairs to an error as its help, and as its fix if there is just one and the head is to blame.
    pub(super) fn advise(
        &self,
        error: Diagnostic,
        repairs: &[Repair],
        head_is_at_fault: bool,
    ) -> Diagnostic {
        if repairs.is_empty() {
            return error;
        }
        // What was written is more likely incomplete than unwanted.
        let adds = |repair: &Repair| matches!(repair.change, Change::Add(..));
        let any_adds = repairs.iter().any(adds);
        let shown = repairs.iter().filter(|repair| adds(repair) == any_adds);
        let heads = one_of(shown.map(|repair| &repair.head));
        let is_said = error.suggestion() == Some(&heads);
        let error = if is_said { error } else { error.with_help(format!("write {heads}")) };
        let has_comment = self.source[self.span.range()].contains(['/', '#']);
        match repairs {
            // A word that is unknown here may still be what the author needs.
            [Repair { change: Change::Drop(_) | Change::Replace(_), .. }]
                if self.unknown_word().is_some_and(|at| class(self.head.words[at]).is_none()) =>
            {
                error
            }
            [only] if head_is_at_fault && self.args.is_some() && !has_comment => {
                error.with_fix(self.span, &only.head)
            }
            _ => error,
        }
    }

    fn respell(&self, found: &mut Vec<Repair>) {
        let words = &self.head.words;
        // A type that the instruction lacks is no misspelling of another type.
        let Some(at) = self.unknown_word().filter(|at| class(words[*at]).is_none()) else { return };
        let mut known: Vec<&'static str> = Vec::new();
        if at == 0 {
            known.extend(self.index.opcodes());
        } else {
            for (entry, _, line) in self.index.lines(words[0]) {
                known.extend(line.slots.iter().flat_map(|slot| entry.declaration.words_of(slot)));
            }
        }
        let fewest = known.iter().filter_map(|meant| slips(words[at], meant)).min();
        known.retain(|meant| fewest.is_some() && slips(words[at], meant) == fewest);
        for meant in known {
            let mut words = words.clone();
            words[at] = meant;
            for (entry, line, _) in self.index.lines(words[0]) {
                self.try_head(entry.declaration, line, &words, Change::Respell(meant), found);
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
            let alternatives =
                declaration.modifiers.iter().filter(|field| field.words.contains(old));
            for new in alternatives.flat_map(|field| field.words).filter(|new| *new != old) {
                splice(at..at + 1, Some(new), Change::Replace(at));
            }
        }
        for (position, slot) in line.slots.iter().enumerate().skip(1).filter(|_| strangers == 0) {
            let is_earlier = |word: &&&str| slot_of(declaration, line, word) < Some(position);
            let at = if position < line.name().len() {
                written.iter().take_while(is_earlier).count()
            } else {
                written.len()
            };
            for word in declaration.words_of(slot) {
                splice(at..at, Some(word), Change::Add(word, slot.field));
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
        if !matches!(change, Change::Respell(_)) && !keeps_meaning(&self.head.words, words) {
            return;
        }
        let head = HeadWords { words: words.to_vec(), unbroken: words.len() };
        let Some(values) = match_line(declaration, &declaration.lines[usize::from(line)], &head)
        else {
            return;
        };
        let is_legal = |form: &Form| match self.args {
            None => self.platform.has(form, &form.fields()),
            Some(args) => {
                form.takes(args, Outline::of(args), self.by_spelling)
                    && form.with_args(args, |fields| self.platform.has(form, fields))
            }
        };
        let forms = Form::all(declaration, line, &values, &|_, broken| !broken);
        let Some(form) = forms.into_iter().find(is_legal) else { return };
        let head = form.head();
        if found.iter().all(|known| known.head != head) {
            found.push(Repair { change, form, head });
        }
    }
}

/// Whether each operand keeps its type, its state space and its layout. One may be added where none is written.
fn keeps_meaning(old: &[&str], new: &[&str]) -> bool {
    fn of_class<'a>(words: &[&'a str], wanted: Class) -> impl Iterator<Item = Option<&'a str>> {
        let alike = words.iter().filter(move |word| class(word) == Some(wanted));
        alike.map(|word| word.split("::").next())
    }
    [Class::Type, Class::Space, Class::Layout].into_iter().all(|class| {
        of_class(old, class).next().is_none() || of_class(old, class).eq(of_class(new, class))
    })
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
