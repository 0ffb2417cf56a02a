//! Trying every pair of lines for a head that both take.

use std::fmt;

use super::witness::common_operands;
use crate::declaration::Syntax;
use crate::declaration::set::{Entry, Set};
use crate::declaration::table::{Declaration, Line, Slot};
use crate::matcher::Form;
use crate::matcher::head::{HeadWords, match_line, slot_of};
use crate::query::InstructionSet;

/// Two declarations that accept the same statement. See [`overlaps`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overlap {
    /// The declaration that has priority.
    pub first: Syntax,
    /// The declaration that never sees the statement.
    pub second: Syntax,
    /// One statement that both accept.
    pub example: String,
}

impl fmt::Display for Overlap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alike = self.first.type_name() == self.second.type_name();
        let [first, second] = [self.first, self.second].map(|syntax| {
            let (path, name) = (syntax.module_path(), syntax.type_name());
            if alike { format!("{path}::{name}") } else { name.to_owned() }
        });
        write!(f, "{first} takes `{}` from {second}", self.example)
    }
}

/// The pairs of declarations in a set that accept the same statement, in order of priority.
///
/// Call it from a test, to learn when a new release of another set claims text of yours. Every pair
/// that it gives is real. It tries every combination of modifiers but only samples of operands, so if a
/// function or an [`OperandType`](crate::OperandType) of yours takes only odd values, give the
/// declaration an `example`: its operands are tried too.
///
/// ```
/// use ptx_instructions::{overlaps, ptx};
///
/// #[ptx("acme.wait{.all} n;")]
/// pub struct Wait;
///
/// #[ptx("acme.wait.all n{, mask};")]
/// pub struct WaitAll;
///
/// #[ptx]
/// pub enum Acme {
///     Wait(Wait),
///     WaitAll(WaitAll),
/// }
///
/// assert_eq!(overlaps::<Acme>()[0].to_string(), "Wait takes `acme.wait.all a;` from WaitAll");
/// ```
pub fn overlaps<I: InstructionSet>() -> Vec<Overlap> {
    find(I::__set())
}

fn find(set: &'static Set) -> Vec<Overlap> {
    let (entries, mut found) = (&set.index().entries, Vec::new());
    for (position, first) in entries.iter().enumerate() {
        for second in &entries[position + 1..] {
            let mut pairs = lines(first).flat_map(|a| lines(second).map(move |b| (a, b)));
            found.extend(pairs.find_map(|(a, b)| common_statement(a, b)));
        }
    }
    found
}

#[derive(Clone, Copy)]
struct Side {
    declaration: &'static Declaration,
    number: u8,
    line: &'static Line,
    depth: usize,
}

fn lines(&Entry { declaration, depth, .. }: &Entry) -> impl Iterator<Item = Side> {
    let numbered = (0..).zip(declaration.lines);
    numbered.map(move |(number, line)| Side { declaration, number, line, depth })
}

impl Side {
    /// The words of a slot of this line that the other line takes too.
    fn shared(self, slot: &Slot, other: Self) -> impl Iterator<Item = &'static str> + use<> {
        let takes = move |word: &&str| slot_of(other.declaration, other.line, word).is_some();
        self.declaration.words_of(slot).iter().copied().filter(takes)
    }

    fn can_be_filled_by(self, other: Self) -> bool {
        let mut required = self.line.slots.iter().filter(|slot| slot.group == 0);
        required.all(|slot| self.shared(slot, other).next().is_some())
    }

    fn forms(self, head: &HeadWords<'_>) -> Option<Vec<Form>> {
        let values = match_line(self.declaration, self.line, head)?;
        Some(Form::all(self.declaration, self.number, &values, &|_, broken| !broken))
    }
}

fn common_statement(a: Side, b: Side) -> Option<Overlap> {
    if !a.can_be_filled_by(b) || !b.can_be_filled_by(a) {
        return None;
    }
    // A line's own order always suits it, but may not suit the other.
    let (example, [first, second]) = search(a, b, a.line.slots, &mut Vec::new())
        .map(|(example, _)| (example, [a, b]))
        .or_else(|| {
            let (example, own_order) = search(b, a, b.line.slots, &mut Vec::new())?;
            Some((example, if own_order { [b, a] } else { [a, b] }))
        })?;
    Some(Overlap { first: Syntax(first.declaration), second: Syntax(second.declaration), example })
}

/// Tries every way to go on from `words` through these slots of `a`, the shortest first. It gives a
/// statement, and whether `a` takes that because the words stand in its order.
fn search(
    a: Side,
    b: Side,
    slots: &[Slot],
    words: &mut Vec<&'static str>,
) -> Option<(String, bool)> {
    let Some((slot, rest)) = slots.split_first() else {
        let head = HeadWords { words: words.clone(), unbroken: words.len() };
        let (theirs, ours) = (b.forms(&head)?, a.forms(&head)?);
        // At equal priority, each keeps the statements that are written in its own order.
        let own_order = a.depth == b.depth && theirs.first()?.head() != ours.first()?.head();
        let shape = |side: Side| (side.line.name_length, side.line.slots.len());
        if own_order && shape(a) == shape(b) {
            return None;
        }
        let mut pairs =
            ours.iter().flat_map(|ours| theirs.iter().map(move |theirs| [ours, theirs]));
        return Some((pairs.find_map(|forms| common_operands(&words.concat(), forms))?, own_order));
    };
    if slot.group != 0
        && let Some(statement) = search(a, b, rest, words)
    {
        return Some(statement);
    }
    a.shared(slot, b).find_map(|word| {
        words.push(word);
        let statement = search(a, b, rest, words);
        words.pop();
        statement
    })
}
