//! The encoding inside a `Packed` list.
//!
//! An element is a tag byte, then numbers of seven bits a byte. A position in the source is stored as
//! its distance from the one before, so `1, ` takes four bytes.

use crate::text::Span;

pub(crate) const LOOSE: u8 = u8::MAX;

/// What a `Packed` list can hold. No other crate can name this trait.
pub trait Pack: Clone {
    /// Appends the element. If it is more than literals, appends nothing and gives `None`.
    fn pack(&self, out: &mut Writer) -> Option<()>;

    /// Reads the rest of the element that starts with `tag`.
    fn unpack(tag: u8, from: &mut Reader<'_>) -> Self;

    /// Hands the memory of an unpacked element back for the next one.
    fn recycle(self, _: &mut Reader<'_>) {}
}

/// Encoded elements.
#[derive(Clone, Default)]
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
    pub(crate) count: u32,
    /// The last position written.
    pub(crate) at: u32,
}

impl Writer {
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        (self.count, self.at) = (0, 0);
    }

    #[inline]
    pub(crate) fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    #[inline(always)]
    pub(crate) fn literal(&mut self, tag: u8, value: u64, span: Span) -> Option<()> {
        let (start, end) = (span.range().start as u32, span.range().end as u32);
        let (gap, length) = (start.wrapping_sub(self.at), end.wrapping_sub(start));
        self.at = end;
        if gap | length < 0x80 && value < 0x80 {
            self.bytes.extend_from_slice(&[tag, gap as u8, length as u8, value as u8]);
        } else if gap | length < 0x80 {
            self.bytes.extend_from_slice(&[tag, gap as u8, length as u8]);
            self.number(value);
        } else {
            self.bytes.push(tag);
            [gap.into(), length.into(), value].into_iter().for_each(|number| self.number(number));
        }
        Some(())
    }
}

/// A position in encoded elements.
pub struct Reader<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) at: u32,
    pub(crate) spare: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(written: &'a Writer) -> Self {
        Self { bytes: &written.bytes, at: 0, spare: Vec::new() }
    }

    pub(crate) fn byte(&mut self) -> u8 {
        let byte = self.bytes[0];
        self.bytes = &self.bytes[1..];
        byte
    }

    pub(crate) fn number(&mut self) -> u64 {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return value;
            }
            shift += 7;
        }
    }

    pub(crate) fn literal(&mut self) -> (u64, Span) {
        let start = self.at.wrapping_add(self.number() as u32);
        self.at = start.wrapping_add(self.number() as u32);
        (self.number(), Span::of_token(start as usize..self.at as usize))
    }
}
