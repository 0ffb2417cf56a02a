//! What two sequences have in common.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, Token};

/// The search takes longer for each element the more there are. So longer sequences are compared in pieces.
const MOST_AT_ONCE: usize = 1 << 17;

/// A part of the old sequence, and the part of the new one that stands in its place.
pub struct Stretch {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub is_same: bool,
}

/// Both sequences from start to end, in stretches that are by turns the same and different.
pub fn stretches<K: Eq + Hash>(sides: [impl Iterator<Item = K>; 2]) -> Vec<Stretch> {
    let mut numbers = HashMap::new();
    let [old, new] = sides.map(|side| {
        let tokens = side.map(|key| {
            let next = Token(numbers.len() as u32);
            *numbers.entry(key).or_insert(next)
        });
        tokens.collect::<Vec<_>>()
    });
    let before = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
    let after = ends.take_while(|(a, b)| a == b).count();
    let lengths = [old.len(), new.len()].map(|length| length - before - after);
    let count = (lengths[0] + lengths[1]).div_ceil(MOST_AT_ONCE);

    let (mut all, mut end, mut diff) = (Vec::new(), (0, 0), Diff::default());
    for number in 0..count {
        let [left, right] = lengths.map(|length| {
            let size = length.div_ceil(count);
            before + length.min(size * number)..before + length.min(size * (number + 1))
        });
        let tokens = numbers.len() as u32;
        diff.compute_with(Algorithm::Myers, &old[left.clone()], &new[right.clone()], tokens);
        for hunk in diff.hunks() {
            let [old, new] = [(left.start, hunk.before), (right.start, hunk.after)]
                .map(|(start, part)| start + part.start as usize..start + part.end as usize);
            all.push(Stretch { old: end.0..old.start, new: end.1..new.start, is_same: true });
            end = (old.end, new.end);
            all.push(Stretch { old, new, is_same: false });
        }
    }
    all.push(Stretch { old: end.0..old.len(), new: end.1..new.len(), is_same: true });
    all
}
