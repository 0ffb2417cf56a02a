//! The heads that one parser has met. A module has few distinct ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scan;
use crate::declaration::Candidates;
use crate::declaration::set::Index;

#[derive(Default)]
pub(super) struct Matcher {
    /// The set that the cache is for.
    index: Option<&'static Index>,
    /// The position of each head in `heads`.
    positions: FxHashMap<Box<[u8]>, usize>,
    /// The same for the short head that was last seen with each hash. Empty until one is.
    recent: Vec<(u128, usize)>,
    pub(super) heads: Vec<Arc<Candidates>>,
}

const RECENT_BITS: u32 = 8;

#[inline(always)]
fn slot(head: u128) -> usize {
    let folded = head as u64 ^ (head >> 64) as u64;
    (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT_BITS)) as usize
}

impl Matcher {
    /// The position of this head in `heads`.
    pub(super) fn look_up(&mut self, index: &'static Index, text: &str) -> usize {
        match self.positions.get(text.as_bytes()) {
            Some(position) if self.is_for(index) => *position,
            _ => self.add(index, text),
        }
    }

    /// The length and the position of the word that starts the text, if it was looked up before.
    #[inline(always)]
    pub(super) fn met(&mut self, text: &[u8]) -> Option<(usize, usize)> {
        let short = scan::short_word(text);
        if let Some((length, head)) = short
            && let Some(&(known, position)) = self.recent.get(slot(head))
            && known == head
        {
            return Some((length, position));
        }
        self.met_earlier(text)
    }

    #[inline(never)]
    fn met_earlier(&mut self, text: &[u8]) -> Option<(usize, usize)> {
        let length = scan::word(text)?;
        let position = *self.positions.get(&text[..length])?;
        if let Some((_, head)) = scan::short_word(text) {
            // No word has bytes outside ASCII, so none is found in a slot that is not in use.
            self.recent.resize(1 << RECENT_BITS, (u128::MAX, 0));
            self.recent[slot(head)] = (head, position);
        }
        Some((length, position))
    }

    #[inline]
    pub(super) fn is_for(&self, index: &Index) -> bool {
        self.index.is_some_and(|cached| std::ptr::eq(cached, index))
    }

    #[cold]
    fn add(&mut self, index: &'static Index, text: &str) -> usize {
        if !self.is_for(index) {
            *self = Self { index: Some(index), ..Self::default() };
        }
        self.positions.insert(text.as_bytes().into(), self.heads.len());
        self.heads.push(Candidates::of(index, text));
        self.heads.len() - 1
    }
}
