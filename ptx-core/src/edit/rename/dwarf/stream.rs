//! The debug sections that a renaming can change, as bytes, and reading numbers from those.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::tree::{Data, DataValue, DebugAddress, DebugSymbol, Module, SectionLine, words};

words! {
    /// The sections that hold register names, or offsets that those move.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(super) enum Part {
        Abbrev = ".debug_abbrev",
        Info = ".debug_info",
        Loc = ".debug_loc",
        PubNames = ".debug_pubnames",
        PubTypes = ".debug_pubtypes",
        Aranges = ".debug_aranges",
    }
    fn word;
}

/// One value for each [`Part`].
pub(super) type PerPart<T> = [T; Part::ALL.len()];

/// The sections that may hold such things too, and are not read.
pub(super) const UNREAD: [&str; 5] = [
    ".debug_types",
    ".debug_names",
    ".debug_loclists",
    ".debug_gnu_pubnames",
    ".debug_gnu_pubtypes",
];

#[derive(Default)]
pub(super) struct Stream {
    /// A value that only the assembler knows is all ones, so that it never reads as an end mark.
    pub(super) bytes: Vec<u8>,
    /// Where each written value starts.
    starts: Vec<usize>,
    pub(super) symbolic: FxHashMap<usize, DataValue>,
    pub(super) labels: FxHashMap<String, usize>,
}

impl Stream {
    pub(super) fn new<I>(module: &Module<I>, part: Part) -> Self {
        let mut stream = Self::default();
        for section in module.sections().filter(|section| section.name.as_str() == part.word()) {
            section.lines.each(|line| stream.line(line));
        }
        stream
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.starts.len() > self.symbolic.len()
    }

    fn line(&mut self, line: &SectionLine) {
        match line {
            SectionLine::Label(label) => {
                _ = self.labels.insert(label.name.to_string(), self.bytes.len())
            }
            SectionLine::Data(data @ Data { value: DataValue::Integers(integers), .. }) => {
                integers.each(|integer| self.value(integer.value(), data));
            }
            SectionLine::Data(data) => {
                self.symbolic.insert(self.bytes.len(), data.value.clone());
                self.value(-1, data);
            }
        }
    }

    fn value(&mut self, value: i64, data: &Data) {
        self.starts.push(self.bytes.len());
        self.bytes.extend(&value.to_le_bytes()[..size(data)]);
    }

    /// Whether one written value has exactly these bytes.
    pub(super) fn is_value(&self, bytes: &Range<usize>) -> bool {
        let end = |index: usize| self.starts.get(index + 1).copied().unwrap_or(self.bytes.len());
        self.starts.binary_search(&bytes.start).is_ok_and(|index| end(index) == bytes.end)
    }
}

pub(super) fn size(data: &Data) -> usize {
    data.width.bits() as usize / 8
}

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
