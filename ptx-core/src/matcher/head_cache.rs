//! The heads that one parser has met. A module has few distinct ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use crate::declaration::set::Index;

#[derive(Default)]
pub(crate) struct HeadCache {
    /// The set that the cache is for.
    index: Option<&'static Index>,
    /// The position of each head in `candidates`.
    positions: FxHashMap<Box<[u8]>, usize>,
    /// The same for those under 16 bytes, as numbers, which are quicker to hash and to compare.
    short: FxHashMap<u128, usize>,
    pub(crate) candidates: Vec<Arc<Candidates>>,
}

impl HeadCache {
    /// The position of this head in `candidates`.
    pub(crate) fn look_up(&mut self, index: &'static Index, text: &str) -> usize {
        match self.positions.get(text.as_bytes()) {
            Some(position) if self.is_for(index) => *position,
            _ => self.add(index, text),
        }
    }

    /// The position of this head, if it was looked up before.
    #[inline]
    pub(crate) fn met(&self, text: &[u8]) -> Option<usize> {
        self.positions.get(text).copied()
    }

    /// The same for a short head, given its bytes from the lowest on.
    #[inline]
    pub(crate) fn met_short(&self, bytes: u128) -> Option<usize> {
        self.short.get(&bytes).copied()
    }

    pub(crate) fn is_for(&self, index: &Index) -> bool {
        self.index.is_some_and(|cached| std::ptr::eq(cached, index))
    }

    #[cold]
    fn add(&mut self, index: &'static Index, text: &str) -> usize {
        if !self.is_for(index) {
            *self = Self { index: Some(index), ..Self::default() };
        }
        self.positions.insert(text.as_bytes().into(), self.candidates.len());
        if text.len() < 16 {
            let bytes = text.bytes().rfold(0, |bytes, byte| bytes << 8 | u128::from(byte));
            self.short.insert(bytes, self.candidates.len());
        }
        self.candidates.push(Candidates::of(index, text));
        self.candidates.len() - 1
    }
}
