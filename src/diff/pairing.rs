//! Which register or label of an old function is which of a new one.
//!
//! Rows are aligned by their shapes, and each aligned pair votes for pairing its names. Names that are paired make the
//! next alignment sharper.

use super::listing::{Listing, Row};
use super::sequence::{Stretch, stretches};

/// How often names are paired with care, before the rest are paired as they come.
const CAREFUL_ROUNDS: usize = 4;

/// For each side, old and new, the partner of each name.
#[derive(Clone)]
pub struct Pairing([Vec<Option<usize>>; 2]);

type Rows<'a> = [&'a [&'a Row]; 2];

impl Pairing {
    pub fn empty(listings: [&Listing; 2]) -> Self {
        Self(listings.map(|listing| vec![None; listing.registers.len()]))
    }

    /// Each old name that has a partner, with that.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0[0].iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    /// Pairs the names of these rows for as long as they agree, and tells how many do.
    pub fn extend<'a>(&mut self, rows: impl Iterator<Item = (&'a &'a Row, &'a &'a Row)>) -> usize {
        rows.take_while(|(old, new)| {
            old.shape == new.shape
                && old.names.iter().zip(&new.names).all(|(old, new)| self.pair(*old, *new))
        })
        .count()
    }

    pub fn complete(&mut self, rows: Rows<'_>) {
        // Among rows that look alike, an insertion can slide. Pairs that hold from both ends are not affected.
        let reversed = rows.map(|rows| rows.iter().rev().copied().collect::<Vec<_>>());
        for _ in 0..CAREFUL_ROUNDS {
            let mut forwards = self.align(rows);
            let backwards = self.align([&reversed[0], &reversed[1]]).into_iter().rev();
            let turned = |(old, new)| (rows[0].len() - 1 - old, rows[1].len() - 1 - new);
            let mut backwards = backwards.map(turned).peekable();
            forwards.retain(|pair| {
                while backwards.next_if(|other| other < pair).is_some() {}
                backwards.peek() == Some(pair)
            });
            if !self.vote(rows, &forwards) {
                break;
            }
        }
        self.vote(rows, &self.align(rows));
    }

    /// The difference, in which a name without a partner equals nothing.
    pub fn difference(&self, rows: Rows<'_>) -> Vec<Stretch> {
        self.compare(rows, [usize::MAX, usize::MAX - 1])
    }

    /// The positions of the rows that may be the same, in order.
    fn align(&self, [old, new]: Rows<'_>) -> Vec<(usize, usize)> {
        let before = self.clone().extend(old.iter().zip(new));
        let after = self.clone().extend(old[before..].iter().rev().zip(new[before..].iter().rev()));
        let middle = [old, new].map(|rows| &rows[before..rows.len() - after]);
        let mut aligned: Vec<_> = (0..before).zip(0..before).collect();
        for Stretch { old, new, is_same } in self.compare(middle, [usize::MAX; 2]) {
            if is_same {
                aligned.extend(old.zip(new).map(|(old, new)| (before + old, before + new)));
            }
        }
        aligned.extend((old.len() - after..old.len()).zip(new.len() - after..));
        aligned
    }

    /// `unpaired` stands for a name without a partner, on each side.
    fn compare(&self, rows: Rows<'_>, unpaired: [usize; 2]) -> Vec<Stretch> {
        stretches([0, 1].map(|side| {
            let as_old = move |name: &usize| {
                self.0[side][*name].map_or(unpaired[side], |partner| [*name, partner][side])
            };
            let rows = rows[side].iter();
            rows.map(move |row| (&row.shape, row.names.iter().map(as_old).collect::<Vec<_>>()))
        }))
    }

    /// Tells whether that paired any names. Those go first that stand together most often, for how often they stand.
    fn vote(&mut self, rows: Rows<'_>, aligned: &[(usize, usize)]) -> bool {
        let mentions = [0, 1].map(|side| {
            let mut mentions = vec![0_u32; self.0[side].len()];
            rows[side].iter().flat_map(|row| &row.names).for_each(|name| mentions[*name] += 1);
            mentions
        });
        let names = |side: usize, row: usize| rows[side][row].names.iter().copied();
        let together = aligned.iter().flat_map(|(old, new)| names(0, *old).zip(names(1, *new)));
        let mut votes: Vec<_> = together.filter(|(old, new)| self.are_free(*old, *new)).collect();
        votes.sort_unstable();
        let share = |votes: usize, (old, new): (usize, usize)| {
            votes as f64 / f64::from(mentions[0][old] + mentions[1][new])
        };
        let equal = votes.chunk_by(PartialEq::eq);
        let mut candidates: Vec<_> =
            equal.map(|same| (share(same.len(), same[0]), same[0])).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.iter().filter(|(_, (old, new))| self.pair(*old, *new)).count() > 0
    }

    fn are_free(&self, old: usize, new: usize) -> bool {
        self.0[0][old].or(self.0[1][new]).is_none()
    }

    /// Pairs two names if both are free, and tells whether they are partners now.
    fn pair(&mut self, old: usize, new: usize) -> bool {
        if self.are_free(old, new) {
            (self.0[0][old], self.0[1][new]) = (Some(new), Some(old));
        }
        self.0[0][old] == Some(new)
    }
}
