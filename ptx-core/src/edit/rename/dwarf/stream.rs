//! The data lines of a debug section as bytes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::part::Part;
use crate::tree::{Data, DataValue, Module, SectionLine};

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
