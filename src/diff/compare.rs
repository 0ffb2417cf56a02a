//! Two modules to the hunks of their difference.

use std::collections::BTreeSet;

use ptx_instructions::{InstructionSet, Module, Span};

use super::listing::{Listing, Row, listings};
use super::pairing::Pairing;
use super::unit_names::UnitNames;

/// How many lines are shown on each side of a change.
pub const CONTEXT: usize = 3;

/// Changes that stand close together, with the lines around them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunk {
    /// Its name in the new module, if that has it. `None` for the header and the variables of the module.
    pub function: Option<String>,
    /// In order.
    pub lines: Vec<Line>,
}

/// A statement, or a part of a signature.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Which module has it.
    pub change: Change,
    /// With the names that it has in the new module, unless only the old one has it.
    pub text: String,
    /// Where it stands in the old module.
    pub old: Option<Span>,
    /// Where it stands in the new module.
    pub new: Option<Span>,
}

/// Which module has a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Both.
    Kept,
    /// The old one.
    Removed,
    /// The new one.
    Added,
}

/// The differences, function by function in the order of their names. There are none just if one consistent renaming of
/// registers and labels, and of the ids that nvcc gives a source file, makes the modules equal.
pub fn hunks<I: InstructionSet>(old: &Module<I>, new: &Module<I>) -> Vec<Hunk> {
    hunks_with(old, new, &UnitNames::new([old, new]))
}

pub(super) fn hunks_with<I: InstructionSet>(
    old: &Module<I>,
    new: &Module<I>,
    names: &UnitNames,
) -> Vec<Hunk> {
    let (sides, absent) = ([listings(old, names), listings(new, names)], Listing::default());
    let mut hunks = Vec::new();
    for key in sides.iter().flat_map(|side| side.keys()).collect::<BTreeSet<_>>() {
        let lines = lines(sides.each_ref().map(|side| side.get(key).unwrap_or(&absent)));
        let listing = sides[1].get(key).unwrap_or_else(|| &sides[0][key]);
        let changed: Vec<_> =
            (0..lines.len()).filter(|at| lines[*at].change != Change::Kept).collect();
        for close in changed.chunk_by(|a, b| b - a <= 2 * CONTEXT + 1) {
            let start = close[0].saturating_sub(CONTEXT);
            let end = lines.len().min(close[close.len() - 1] + CONTEXT + 1);
            hunks.push(Hunk {
                function: listing.function.clone(),
                lines: lines[start..end].to_vec(),
            });
        }
    }
    hunks
}

fn lines(listings: [&Listing; 2]) -> Vec<Line> {
    let [old, new] =
        listings.map(|listing| listing.rows.iter().filter(|row| !row.is_idle).collect::<Vec<_>>());
    let mut pairing = Pairing::empty(listings);
    if old.len() == new.len() && pairing.extend(old.iter().zip(&new)) == old.len() {
        return retyped(listings, &pairing);
    }
    // A label that a changed branch has left still shows which label is which.
    let [old, new] = listings.map(|listing| listing.rows.iter().collect::<Vec<_>>());
    let mut pairing = Pairing::empty(listings);
    pairing.complete([&old, &new]);
    let mut lines = retyped(listings, &pairing);
    for stretch in pairing.difference([&old, &new]) {
        let (old, new) = (old[stretch.old].iter(), new[stretch.new].iter());
        if stretch.is_same {
            lines.extend(old.zip(new).map(|(old, new)| Line {
                change: Change::Kept,
                old: Some(old.span),
                ..added(&new.text, new.span)
            }));
        } else {
            let matters = |row: &&&Row| !row.is_idle;
            lines.extend(old.filter(matters).map(|row| removed(&row.text, row.span)));
            lines.extend(new.filter(matters).map(|row| added(&row.text, row.span)));
        }
    }
    lines
}

/// Declarations of registers are no rows, since their counts change with any code. Their types still matter.
fn retyped([old, new]: [&Listing; 2], pairing: &Pairing) -> Vec<Line> {
    let registers = pairing.pairs().filter_map(|(first, second)| {
        old.registers[first].as_ref().zip(new.registers[second].as_ref())
    });
    let mut lines = Vec::new();
    for ((was, name, span), (is, new_name, new_span)) in registers {
        if was != is {
            lines.push(removed(&format!("{was} {name};"), *span));
            lines.push(added(&format!("{is} {new_name};"), *new_span));
        }
    }
    lines
}

fn removed(text: &str, span: Span) -> Line {
    Line { change: Change::Removed, text: text.to_owned(), old: Some(span), new: None }
}

fn added(text: &str, span: Span) -> Line {
    Line { change: Change::Added, text: text.to_owned(), old: None, new: Some(span) }
}
