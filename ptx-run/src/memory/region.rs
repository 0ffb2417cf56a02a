//! Bytes that several threads of the host may use at once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

/// Accesses that order threads hold a lock, so the words themselves need no ordering.
#[derive(Default)]
pub(crate) struct Region {
    words: Vec<AtomicU32>,
    /// For each word, a bit for each byte that holds a defined value. Empty if that is not followed.
    defined: Vec<AtomicU8>,
}

/// The bytes of its word that an access of this size touches.
#[inline]
pub(crate) fn byte_mask(offset: usize, size: usize) -> u8 {
    (((1_u32 << size.min(4)) - 1) << (offset % 4)) as u8 & 0xF
}

impl Region {
    /// `None` if the host has no room.
    pub(crate) fn zeroed(size: usize) -> Option<Self> {
        // The host gives a page only once it is touched.
        let words = bytemuck::allocation::try_zeroed_vec(size.div_ceil(4)).ok()?;
        Some(Self { words, defined: Vec::new() })
    }

    /// Where the host has its first byte.
    pub(crate) fn address(&self) -> u64 {
        self.words.as_ptr().expose_provenance() as u64
    }

    /// Makes room for these bytes. With `is_followed`, they count as never written.
    pub(crate) fn renew(&mut self, bytes: std::ops::Range<usize>, is_followed: bool) {
        let words = bytes.start / 4..bytes.end.div_ceil(4);
        if self.words.len() < words.end {
            self.words.resize_with(words.end, AtomicU32::default);
        }
        self.words[words.clone()].iter_mut().for_each(|word| *word.get_mut() = 0);
        if is_followed {
            self.defined.resize_with(self.words.len(), AtomicU8::default);
            self.defined[words].iter_mut().for_each(|flags| *flags.get_mut() = 0);
        }
    }

    /// A value of 1, 2, 4 or 8 bytes, at a multiple of its size.
    #[inline(always)]
    pub(crate) fn load(&self, offset: usize, size: usize) -> u64 {
        let word = |at: usize| u64::from(self.words[at].load(Relaxed));
        match size {
            4 => word(offset / 4),
            8 => word(offset / 4) | word(offset / 4 + 1) << 32,
            _ => word(offset / 4) >> (offset % 4 * 8) & ((1 << (8 * size)) - 1),
        }
    }

    /// The same for writing. It tells whether a byte has changed.
    #[inline(always)]
    pub(crate) fn store(&self, offset: usize, size: usize, value: u64) -> bool {
        let put = |at: usize, value: u32| {
            let old = self.words[at].load(Relaxed);
            self.words[at].store(value, Relaxed);
            old != value
        };
        match size {
            4 => put(offset / 4, value as u32),
            8 => put(offset / 4, value as u32) | put(offset / 4 + 1, (value >> 32) as u32),
            _ => {
                // Another thread may be writing the rest of the word.
                let flips = ((self.load(offset, size) ^ value) as u32 & ((1 << (8 * size)) - 1))
                    << (offset % 4 * 8);
                flips != 0 && {
                    self.words[offset / 4].fetch_xor(flips, Relaxed);
                    true
                }
            }
        }
    }

    /// The words from here on, one for each lane of a warp.
    #[inline(always)]
    pub(crate) fn load_row(&self, offset: usize, row: &mut [u64; 32]) {
        let (own, mut words) = (&self.words[offset / 4..][..32], [0_u32; 32]);
        for lane in 0..32 {
            words[lane] = own[lane].load(Relaxed);
        }
        for lane in 0..32 {
            row[lane] = words[lane].into();
        }
    }

    /// The same for writing. It tells which lanes have changed their word.
    #[inline(always)]
    pub(crate) fn store_row(&self, offset: usize, row: &[u64; 32]) -> u32 {
        let (own, mut old, mut changed) = (&self.words[offset / 4..][..32], [0_u32; 32], 0);
        for lane in 0..32 {
            old[lane] = own[lane].load(Relaxed);
            own[lane].store(row[lane] as u32, Relaxed);
        }
        for lane in 0..32 {
            changed |= u32::from(old[lane] != row[lane] as u32) << lane;
        }
        changed
    }

    /// The pieces of a range: whole words where it has them, and else bytes.
    fn pieces(offset: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let size = if (offset + at).is_multiple_of(4) && length - at >= 4 { 4 } else { 1 };
            (at < length).then(|| {
                at += size;
                (at - size, size)
            })
        })
    }

    pub(crate) fn read(&self, offset: usize, bytes: &mut [u8]) {
        if let (0, (words, [])) = (offset % 4, bytes.as_chunks_mut()) {
            let own = &self.words[offset / 4..][..words.len()];
            return words
                .iter_mut()
                .zip(own)
                .for_each(|(word, own)| *word = own.load(Relaxed).to_le_bytes());
        }
        for (at, size) in Self::pieces(offset, bytes.len()) {
            match size {
                4 => bytes[at..at + 4]
                    .copy_from_slice(&(self.load(offset + at, 4) as u32).to_le_bytes()),
                _ => bytes[at] = self.load(offset + at, 1) as u8,
            }
        }
    }

    /// It tells whether a byte has changed.
    pub(crate) fn write(&self, offset: usize, bytes: &[u8]) -> bool {
        let mut has_changed = false;
        if let (0, (words, [])) = (offset % 4, bytes.as_chunks()) {
            let put = |(at, word): (usize, &[u8; 4])| {
                self.store(offset + 4 * at, 4, u32::from_le_bytes(*word).into())
            };
            return words.iter().enumerate().map(put).fold(false, |any, each| any | each);
        }
        for (at, size) in Self::pieces(offset, bytes.len()) {
            has_changed |= match bytes[at..].first_chunk().filter(|_| size == 4) {
                Some(word) => self.store(offset + at, 4, u32::from_le_bytes(*word).into()),
                None => self.store(offset + at, 1, bytes[at].into()),
            };
        }
        has_changed
    }

    #[inline(always)]
    pub(crate) fn follows_definedness(&self) -> bool {
        !self.defined.is_empty()
    }

    /// Whether none of these bytes holds a defined value. A value with padding in it counts as defined.
    #[inline(always)]
    pub(crate) fn is_undefined(&self, offset: usize, length: usize) -> bool {
        let is_unset = |(at, size): (usize, usize)| {
            self.defined[(offset + at) / 4].load(Relaxed) & byte_mask(offset + at, size) == 0
        };
        self.follows_definedness()
            && is_unset((0, length))
            && Self::pieces(offset, length).all(is_unset)
    }

    /// Only the thread of the host that runs their block ever marks bytes.
    #[inline]
    pub(crate) fn mark(&self, offset: usize, length: usize, is_defined: bool) {
        let (mut at, end) = (offset, if self.follows_definedness() { offset + length } else { 0 });
        while at < end {
            let (flags, bytes) = (&self.defined[at / 4], byte_mask(at, end - at));
            flags.store(flags.load(Relaxed) & !bytes | if is_defined { bytes } else { 0 }, Relaxed);
            at = (at | 3) + 1;
        }
    }
}
