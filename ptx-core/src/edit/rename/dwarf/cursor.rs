//! Reading the numbers of a debug section.

use super::part::Part;
use super::stream::Stream;
use crate::tree::{DataValue, DebugAddress, DebugSymbol};

pub(super) struct Cursor<'s> {
    pub(super) part: Part,
    pub(super) stream: &'s Stream,
    pub(super) at: usize,
}

impl<'s> Cursor<'s> {
    pub(super) fn is_done(&self) -> bool {
        self.at >= self.stream.bytes.len()
    }

    pub(super) fn take(&mut self, size: usize) -> Option<&'s [u8]> {
        let bytes = self.stream.bytes.get(self.at..)?.get(..size)?;
        self.at += size;
        Some(bytes)
    }

    pub(super) fn number(&mut self, size: usize) -> Option<usize> {
        Some(self.take(size)?.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    /// The bytes through the first one that `is_last` accepts.
    pub(super) fn through(&mut self, is_last: impl Fn(&u8) -> bool) -> Option<&'s [u8]> {
        self.take(1 + self.stream.bytes.get(self.at..)?.iter().position(is_last)?)
    }

    pub(super) fn leb128(&mut self) -> Option<u64> {
        let bytes = self.through(|byte| *byte < 0x80)?;
        Some(bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
    }

    /// The value that starts here, if only the assembler knows it.
    pub(super) fn symbolic(&self) -> Option<&'s DataValue> {
        self.stream.symbolic.get(&self.at)
    }

    /// The label or function whose address starts here.
    pub(super) fn label(&self) -> Option<&'s str> {
        match self.symbolic()? {
            DataValue::Address(DebugAddress { base: DebugSymbol::Name(name), .. }) => Some(name),
            _ => None,
        }
    }
}
