//! The data lines of a debug section as bytes, and changes to those bytes as changes to the lines.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::part::Part;
use crate::print::Unparse;
use crate::span::Span;
use crate::tree::{Data, DataValue, DebugAddress, DebugSymbol, Integer, Item, SectionLine};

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
    pub(super) fn new<I>(items: &[Item<I>], part: Part) -> Self {
        let mut stream = Self::default();
        for item in items {
            match item {
                Item::Section(section) if Part::named(&section.name) == Some(part) => {
                    section.lines.each(|line| stream.line(line));
                }
                _ => {}
            }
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
    fn is_value(&self, bytes: &Range<usize>) -> bool {
        let end = |index: usize| self.starts.get(index + 1).copied().unwrap_or(self.bytes.len());
        self.starts.binary_search(&bytes.start).is_ok_and(|index| end(index) == bytes.end)
    }
}

fn size(data: &Data) -> usize {
    data.width.bits() as usize / 8
}

/// A length or an offset: a field whose value is the number of bytes between two places.
pub(super) struct Distance {
    pub(super) field: (Part, Range<usize>),
    pub(super) between: (Part, Range<usize>),
    /// The largest value that the field can hold.
    pub(super) limit: u64,
}

pub(super) struct Patches<'s> {
    streams: &'s [Stream; 5],
    /// What takes the place of the written value that starts here.
    values: FxHashMap<(Part, usize), Vec<u64>>,
    /// For each part, how much longer it becomes just before an offset.
    growth: [BTreeMap<usize, isize>; 5],
    fits: bool,
}

impl<'s> Patches<'s> {
    pub(super) fn new(streams: &'s [Stream; 5]) -> Self {
        Self { streams, values: FxHashMap::default(), growth: Default::default(), fits: true }
    }

    /// Replaces bytes that are written one by one.
    pub(super) fn replace(&mut self, part: Part, old: Range<usize>, new: Vec<u8>) {
        if new.len() != old.len() {
            self.growth[part as usize]
                .insert(old.end, new.len().cast_signed() - old.len().cast_signed());
        }
        let mut new = new.into_iter().map(u64::from);
        for at in old.clone() {
            self.fits &= self.streams[part as usize].is_value(&(at..at + 1));
            let count = if at + 1 == old.end { usize::MAX } else { 1 };
            self.values.insert((part, at), new.by_ref().take(count).collect());
        }
    }

    /// Moves the distances, and rewrites the lines that change. `None` if something does not fit.
    pub(super) fn apply<I>(
        mut self,
        distances: &[Distance],
        items: &mut [Item<I>],
        edits: &mut Vec<(Span, String)>,
    ) -> Option<()> {
        let mut totals = std::mem::take(&mut self.growth);
        for growth in &mut totals {
            growth.values_mut().fold(0, |total, more| {
                *more += total;
                *more
            });
        }
        let moved = |part: Part, at: usize| {
            let total = totals[part as usize].range(..=at).next_back();
            at.saturating_add_signed(total.map_or(0, |(_, total)| *total)) as u64
        };
        for Distance { field: (part, field), between: (within, between), limit } in distances {
            let distance =
                moved(*within, between.end).checked_sub(moved(*within, between.start))?;
            if distance == between.len() as u64 {
                continue;
            }
            self.fits &= distance <= *limit;
            if self.streams[*part as usize].is_value(field) {
                self.values.insert((*part, field.start), vec![distance]);
            } else {
                self.replace(
                    *part,
                    field.clone(),
                    distance.to_le_bytes().get(..field.len())?.to_vec(),
                );
            }
        }
        self.fits.then_some(())?;

        let mut offsets = [0; 5];
        for item in items.iter_mut().filter(|_| !self.values.is_empty()) {
            let Item::Section(section) = item else { continue };
            let part = Part::named(&section.name);
            let lines = section.lines.iter().filter_map(|line| {
                let SectionLine::Data(old) = &*line else { return Some(line.into_owned()) };
                let mut data = old.clone();
                if let DataValue::Address(DebugAddress {
                    base: DebugSymbol::Section(name),
                    offset: Some(offset),
                    ..
                }) = &mut data.value
                    && let Some((within, at)) = Part::named(name).zip(usize::try_from(*offset).ok())
                {
                    *offset = moved(within, at);
                }
                if let Some(part) = part {
                    self.patch(&mut data, part, &mut offsets[part as usize]);
                }
                let is_empty =
                    matches!(&data.value, DataValue::Integers(integers) if integers.is_empty());
                if data != *old {
                    edits.push((old.span, if is_empty { String::new() } else { data.to_text() }));
                }
                (!is_empty).then_some(SectionLine::Data(data))
            });
            section.lines = lines.collect();
        }
        Some(())
    }

    fn patch(&self, data: &mut Data, part: Part, at: &mut usize) {
        let size = size(data);
        let DataValue::Integers(integers) = &mut data.value else { return *at += size };
        for integer in std::mem::take(integers).iter() {
            match self.values.get(&(part, *at)) {
                Some(values) => integers.extend(values.iter().map(|&magnitude| Integer {
                    magnitude,
                    negative: false,
                    ..*integer
                })),
                None => integers.push(integer.into_owned()),
            }
            *at += size;
        }
    }
}
