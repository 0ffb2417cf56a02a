//! A bit set whose copies share the parts in which they agree.
//!
//! The sets of neighbouring blocks differ in a few bits. Plain copies would take blocks times registers.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

const CHUNK: usize = 2048;

/// The chunks that may hold a bit, by their number, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Bits(Vec<(usize, Arc<FixedBitSet>)>);

impl Bits {
    fn find(&self, bit: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(bit / CHUNK), |(number, _)| *number)
    }

    pub(super) fn contains(&self, bit: usize) -> bool {
        self.find(bit).is_ok_and(|at| self.0[at].1.contains(bit % CHUNK))
    }

    /// Gives the bit this value, and tells whether that changed it.
    pub(super) fn set(&mut self, bit: usize, value: bool) -> bool {
        let at = match self.find(bit) {
            Ok(at) if self.0[at].1.contains(bit % CHUNK) != value => at,
            Err(at) if value => {
                self.0.insert(at, (bit / CHUNK, Arc::new(FixedBitSet::with_capacity(CHUNK))));
                at
            }
            _ => return false,
        };
        Arc::make_mut(&mut self.0[at].1).set(bit % CHUNK, value);
        true
    }

    pub(super) fn clear(&mut self, bits: Range<usize>) {
        let first = self.find(bits.start).unwrap_or_else(|at| at);
        let later = self.0[first..].iter_mut();
        for (number, chunk) in later.take_while(|(number, _)| number * CHUNK < bits.end) {
            let start = *number * CHUNK;
            let within = bits.start.saturating_sub(start)..CHUNK.min(bits.end - start);
            if chunk.contains_any_in_range(within.clone()) {
                Arc::make_mut(chunk).remove_range(within);
            }
        }
    }

    /// Adds the bits of `other`, and tells whether any was new.
    pub(super) fn union(&mut self, other: &Self) -> bool {
        let (mut grew, mut at) = (false, 0);
        for (number, theirs) in &other.0 {
            at += self.0[at..].iter().take_while(|(ours, _)| ours < number).count();
            match self.0.get_mut(at).filter(|(ours, _)| ours == number).map(|(_, chunk)| chunk) {
                Some(ours) if Arc::ptr_eq(ours, theirs) => continue,
                Some(ours) if ours.is_subset(theirs) => {
                    // Equal chunks are shared too, so that the next union need not compare them.
                    grew |= ours != theirs;
                    *ours = Arc::clone(theirs);
                    continue;
                }
                Some(ours) if theirs.is_subset(ours) => continue,
                Some(ours) => Arc::make_mut(ours).union_with(theirs),
                None if theirs.is_clear() => continue,
                None => self.0.insert(at, (*number, Arc::clone(theirs))),
            }
            grew = true;
        }
        grew
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|(_, chunk)| chunk.count_ones(..)).sum()
    }

    pub(super) fn within(&self, bits: Range<usize>) -> impl Iterator<Item = usize> {
        let Range { start, end } = bits;
        let first = self.find(start).unwrap_or_else(|at| at);
        let chunks = self.0[first..].iter().take_while(move |(number, _)| number * CHUNK < end);
        let all =
            chunks.flat_map(|(number, chunk)| chunk.ones().map(move |bit| number * CHUNK + bit));
        all.skip_while(move |bit| *bit < start).take_while(move |bit| *bit < end)
    }
}
