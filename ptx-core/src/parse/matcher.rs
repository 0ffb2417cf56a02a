//! The heads that one parser has met. A module has few distinct ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::declaration::Candidates;
use crate::declaration::set::Index;

#[derive(Default)]
pub(super) struct Matcher {
    /// The set that the cache is for.
    index: Option<&'static Index>,
    /// The position in `heads` of each head that is short enough to be its own key, and of the others.
    short: FxHashMap<(u64, u64, usize), usize>,
    long: FxHashMap<Box<[u8]>, usize>,
    pub(super) heads: Vec<Arc<Candidates>>,
}

/// A head of 4 to 16 bytes as its start, its end and its length, which compare without a call.
#[inline]
fn short_key(bytes: &[u8]) -> Option<(u64, u64, usize)> {
    let (start, end) = match bytes.len() {
        8..=16 => {
            (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?))
        }
        4..8 => (
            u32::from_le_bytes(*bytes.first_chunk()?).into(),
            u32::from_le_bytes(*bytes.last_chunk()?).into(),
        ),
        _ => return None,
    };
    Some((start, end, bytes.len()))
}

impl Matcher {
    /// The position of this head in `heads`.
    pub(super) fn look_up(&mut self, index: &'static Index, text: &str) -> usize {
        match self.position(text.as_bytes()) {
            Some(position) if self.is_for(index) => position,
            _ => self.add(index, text),
        }
    }

    /// What became of this head, if it was looked up before.
    #[inline(always)]
    pub(super) fn met(&self, text: &[u8]) -> Option<&Candidates> {
        Some(self.heads.get(self.position(text)?)?)
    }

    #[inline(always)]
    fn position(&self, text: &[u8]) -> Option<usize> {
        match short_key(text) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(text).copied(),
        }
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
        let position = self.heads.len();
        self.heads.push(Candidates::of(index, text));
        match short_key(text.as_bytes()) {
            Some(key) => self.short.insert(key, position),
            None => self.long.insert(text.as_bytes().into(), position),
        };
        position
    }
}
