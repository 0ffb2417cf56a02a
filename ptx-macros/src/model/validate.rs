//! Mistakes that show only once the words are bound.

use std::collections::HashSet;

use super::bound::{Kind, Model, Slot};
use super::names::{listed, misspelling_of};
use super::sets::{Source, check_variants};
use super::usual_words::{is_set_name, may_name_instruction};
use crate::notation::{Holds, Item, Line, Mistake, Notation, Piece, Result, Word};

/// The tables give each field a bit of a `u32`.
const MAX_FIELDS: usize = u32::BITS as usize;

impl Model {
    pub(super) fn validate(&self, notation: &Notation, has_written_fields: bool) -> Result<()> {
        if self.modifiers.len().max(self.operands.len()) > MAX_FIELDS || notation.lines.len() > 255
        {
            return Err(Mistake::new(format!(
                "a declaration has at most {MAX_FIELDS} modifiers, {MAX_FIELDS} operands and 255 lines; split it"
            )));
        }
        self.distinct_names()?;
        for modifier in &self.modifiers {
            if let Kind::Set(set) = modifier.kind
                && let Source::Generated(_) = self.sets[set].source
            {
                check_variants(self.words(modifier).unwrap_or_default())?;
            }
        }
        self.no_misspelt_set(&notation.lines)?;
        self.no_undefined_set()?;
        notation.lines.windows(2).try_for_each(no_sequence)?;
        let mut pairs = (0..notation.lines.len())
            .flat_map(|second| (0..second).map(move |first| (first, second)));
        pairs.try_for_each(|(first, second)| {
            self.tell_apart(notation, first, second, has_written_fields)
        })
    }

    /// A line from the manual without its sets would take the word `.type` itself.
    fn no_undefined_set(&self) -> Result<()> {
        let mut undefined: Vec<&Word> = Vec::new();
        let slots = self.heads.iter().flat_map(|(slots, _)| slots.iter().enumerate());
        for (position, slot, word) in slots
            .flat_map(|(position, slot)| slot.words.iter().map(move |word| (position, slot, word)))
        {
            let is_name = position == 1 && slot.group == 0 && may_name_instruction(word);
            if is_set_name(word)
                && !is_name
                && !self.sets.iter().any(|set| set.holds(word))
                && !undefined.contains(&word)
            {
                undefined.push(word);
            }
        }
        let Some(first) = undefined.first() else { return Ok(()) };
        Err(first.mistake(format!(
            "no set is named {}, so the line would take the word itself; define the values, as in `{first} = {{ .a, .b }};`",
            listed(&undefined)
        )))
    }

    fn distinct_names(&self) -> Result<()> {
        let modifiers = self.modifiers.iter().map(|modifier| match &modifier.kind {
            Kind::Set(set) => (&modifier.name, &self.sets[*set].name),
            Kind::Flag(word, _) => (&modifier.name, word),
        });
        let operands = self.operands.iter().map(|operand| (&operand.name, &operand.label));
        let mut taken = HashSet::from(["span"]);
        match modifiers.chain(operands).find(|(name, _)| !taken.insert(name)) {
            Some((name, word)) => Err(word.mistake(format!(
                "two fields would be named `{name}`; rename an operand or a set"
            ))),
            None => Ok(()),
        }
    }

    fn no_misspelt_set(&self, lines: &[Line]) -> Result<()> {
        let unused =
            self.sets.iter().filter(|set| !set.subset && self.field_of_set(&set.name).is_none());
        let selectors =
            lines.iter().flat_map(|line| &line.pieces).filter_map(|piece| piece.selector.as_ref());
        for set in unused.filter(|set| !selectors.clone().any(|(name, _)| *name == set.name)) {
            let words = lines.iter().flat_map(|line| &line.parts).flat_map(|part| &part.choices);
            let literals = words
                .filter(|word| !self.sets.iter().any(|set| set.name == **word || set.holds(word)));
            if let Some(word) = misspelling_of(&set.name, literals) {
                return Err(word.mistake(format!(
                    "no line uses the set `{0}`; did you mean `{0}` where a line has `{word}`?",
                    set.name
                )));
            }
        }
        Ok(())
    }

    fn tell_apart(
        &self,
        notation: &Notation,
        first: usize,
        second: usize,
        has_written_fields: bool,
    ) -> Result<()> {
        let (head_a, head_b) = (&self.heads[first].0, &self.heads[second].0);
        if !can_share_values(head_a, head_b) || !can_share_values(head_b, head_a) {
            return Ok(());
        }
        let (a, b) = (&notation.lines[first], &notation.lines[second]);
        let fault = |reason: &str| {
            format!("the lines `{}` and `{}` cannot be told apart: {reason}", a.text, b.text)
        };
        let opcode = &b.parts[0].choices[0];
        let (choices_a, choices_b) = (choices(&a.pieces), choices(&b.pieces));
        for (a, b) in choices_a.iter().flat_map(|a| choices_b.iter().map(move |b| (a, b))) {
            if names(a) == names(b) && !alike(a, b, |a, b| a.holds == b.holds) {
                return Err(opcode.mistake(fault(
                    "they have the same fields but print differently; rename an operand of one",
                )));
            }
        }

        // The first line would take every statement of the second, unless something narrows it.
        let has_rule = notation.rules.iter().any(|rule| rule.line.is_none_or(|line| line == first));
        let has_fact = |piece: &Piece| {
            // A type alone tells no line from another, since the parser does not know those of registers.
            let mut facts = piece.name().into_iter().flat_map(|name| notation.facts_of(name));
            has_written_fields
                || facts.any(|fact| fact.items.iter().any(|item| !matches!(item, Item::Types(_))))
        };
        let same_text = |a: &Piece, b: &Piece| {
            let unnarrowed = a.name().is_some() && b.name().is_some() && !has_fact(a) && !has_rule;
            (a.shape, a.not, a.minus, a.unified, &a.selector)
                == (b.shape, b.not, b.minus, b.unified, &b.selector)
                && (a.holds == b.holds || unnarrowed)
        };
        let is_narrowed = notation.rules.iter().any(|rule| rule.line == Some(first));
        if head_a == head_b
            && !is_narrowed
            && choices_b.iter().all(|b| choices_a.iter().any(|a| alike(a, b, same_text)))
        {
            return Err(opcode.mistake(fault(
                "the first takes every statement of the second; remove one, or give them different modifiers",
            )));
        }
        Ok(())
    }
}

/// Two lines side by side that share neither opcode nor operand were meant to follow each other.
fn no_sequence(pair: &[Line]) -> Result<()> {
    let [a, b] = pair else { return Ok(()) };
    let shares_operand =
        a.pieces.iter().any(|piece| b.pieces.iter().any(|other| other.holds == piece.holds));
    let has_operands = !a.pieces.is_empty() || !b.pieces.is_empty();
    let opcode = &b.parts[0].choices[0];
    if a.is_followed_at_once && a.parts[0].choices[0] != opcode && has_operands && !shares_operand {
        return Err(opcode.mistake(format!(
            "this declares one instruction that is either `{}` or `{}`; for a sequence derive `Parse`, and for a choice put each on its own line",
            a.text, b.text
        )));
    }
    Ok(())
}

/// Whether every field that `a` requires can have the same value in `b`.
fn can_share_values(a: &[Slot], b: &[Slot]) -> bool {
    a.iter().filter(|slot| slot.group == 0 && slot.field.is_some()).all(|slot| {
        b.iter().any(|other| {
            other.field == slot.field
                && (slot.words.is_empty()
                    || other.words.is_empty()
                    || slot.words.iter().any(|word| other.words.contains(word)))
        })
    })
}

/// The pieces that are present, for each choice of optional groups. Past a few groups, the cost of
/// comparing all choices outweighs the mistakes it would find.
fn choices(pieces: &[Piece]) -> Vec<Vec<&Piece>> {
    let every_group = pieces.iter().fold(0, |groups, piece| groups | piece.groups);
    let chosen = |groups: u16| pieces.iter().filter(|piece| piece.groups & !groups == 0).collect();
    (0..every_group.min(31)).chain([every_group]).map(chosen).collect()
}

fn names<'a>(pieces: &[&'a Piece]) -> Vec<&'a Holds> {
    let mut named: Vec<&Piece> =
        pieces.iter().copied().filter(|piece| piece.name().is_some()).collect();
    named.sort_by_key(|piece| piece.name().map(Word::as_str));
    named.into_iter().map(|piece| &piece.holds).collect()
}

/// Whether two lists have the same punctuation, and their pieces pass the test.
fn alike(a: &[&Piece], b: &[&Piece], test: impl Fn(&Piece, &Piece) -> bool) -> bool {
    let punctuation = |piece: &Piece| (piece.piped, piece.bracket != 0, piece.brace != 0);
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| punctuation(a) == punctuation(b) && test(a, b))
}
