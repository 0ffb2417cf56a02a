//! Changes to the bytes of debug sections, as changes to their lines.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::stream::{Part, PerPart, Stream, size};
use crate::print::Unparse;
use crate::text::Span;
use crate::tree::{
    Data, DataValue, DebugAddress, DebugSymbol, Integer, Item, Literal, SectionLine,
};

/// A wider field moves others, which may then need more room too. After this many rounds all get the most at once.
const CAREFUL_ROUNDS: usize = 8;
/// The bytes of a LEB128 number of 32 bits.
const WIDEST_LEB128: usize = 5;

/// A length or an offset: a field whose value is the number of bytes between two places.
pub(super) struct Distance {
    pub(super) field: (Part, Range<usize>),
    /// The end stands before the start in a jump backwards.
    pub(super) between: (Part, Range<usize>),
    pub(super) encoding: Encoding,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Unsigned,
    Signed,
    Leb128,
}

/// For each part, how much longer it has become up to an offset.
struct Shifts(PerPart<BTreeMap<usize, isize>>);

impl Shifts {
    fn new(mut growth: PerPart<BTreeMap<usize, isize>>) -> Self {
        for part in &mut growth {
            let mut total = 0;
            for more in part.values_mut() {
                total += *more;
                *more = total;
            }
        }
        Self(growth)
    }

    fn moved(&self, part: Part, at: usize) -> i128 {
        let total = self.0[part as usize].range(..=at).next_back();
        at as i128 + total.map_or(0, |(_, total)| *total as i128)
    }

    fn distance(&self, (part, between): &(Part, Range<usize>)) -> i128 {
        self.moved(*part, between.end) - self.moved(*part, between.start)
    }
}

/// The number in at least this many bytes.
pub(super) fn leb128(mut number: u64, least: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number > 0x7f || bytes.len() + 1 < least {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

pub(super) struct Patches<'s> {
    streams: &'s PerPart<Stream>,
    /// What takes the place of the written value that starts here.
    values: FxHashMap<(Part, usize), Vec<u64>>,
    /// For each part, how much longer it becomes just before an offset.
    growth: PerPart<BTreeMap<usize, isize>>,
    fits: bool,
}

impl<'s> Patches<'s> {
    pub(super) fn new(streams: &'s PerPart<Stream>) -> Self {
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
        let (shifts, widths) = self.widen(distances)?;
        for (distance, width) in distances.iter().zip(widths) {
            self.set(distance, shifts.distance(&distance.between), width)?;
        }
        if !self.fits {
            return None;
        }

        let mut offsets = PerPart::<usize>::default();
        for item in items.iter_mut().filter(|_| !self.values.is_empty()) {
            let Item::Section(section) = item else { continue };
            let part = Part::from_word(&section.name);
            let lines = section.lines.iter().filter_map(|line| {
                let SectionLine::Data(old) = &*line else { return Some(line.into_owned()) };
                let mut data = old.clone();
                if let DataValue::Address(address) = &mut data.value {
                    self.move_offset(address, &shifts);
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

    /// Makes room in the LEB128 fields for their new values, and gives the width of each field.
    fn widen(&mut self, distances: &[Distance]) -> Option<(Shifts, Vec<usize>)> {
        let mut widths: Vec<usize> = distances.iter().map(|each| each.field.1.len()).collect();
        for round in 0..=CAREFUL_ROUNDS + 1 {
            let (shifts, mut is_settled) = (Shifts::new(self.growth.clone()), true);
            let least = if round < CAREFUL_ROUNDS { 1 } else { WIDEST_LEB128 };
            for (distance, width) in distances.iter().zip(&mut widths) {
                let Distance { field: (part, field), between, encoding } = distance;
                if *encoding != Encoding::Leb128 {
                    continue;
                }
                let needed = leb128(shifts.distance(between).try_into().ok()?, least).len();
                if needed > *width {
                    (*width, is_settled) = (needed, false);
                    self.growth[*part as usize]
                        .insert(field.end, (needed - field.len()).cast_signed());
                }
            }
            if is_settled {
                return Some((shifts, widths));
            }
        }
        None
    }

    /// Writes the new value of a distance. `None` if its field cannot hold it.
    fn set(&mut self, distance: &Distance, value: i128, width: usize) -> Option<()> {
        let Distance { field: (part, field), between: (_, between), encoding } = distance;
        if value == between.end as i128 - between.start as i128 && width == field.len() {
            return Some(());
        }
        if *encoding == Encoding::Leb128 {
            self.replace(*part, field.clone(), leb128(value.try_into().ok()?, width));
            return Some(());
        }
        let count = 1_i128 << (8 * width);
        let least = if *encoding == Encoding::Signed { -count / 2 } else { 0 };
        if !(least..least + count).contains(&value) {
            return None;
        }
        let bits = value.rem_euclid(count) as u64;
        if self.streams[*part as usize].is_value(field) {
            self.values.insert((*part, field.start), vec![bits]);
        } else {
            self.replace(*part, field.clone(), bits.to_le_bytes()[..width].to_vec());
        }
        Some(())
    }

    /// The assembler knows where a section or a label has moved, but not what lies some bytes after it.
    fn move_offset(&self, address: &mut DebugAddress, shifts: &Shifts) {
        let Some(offset) = &mut address.offset else { return };
        let base = match &address.base {
            DebugSymbol::Section(name) => Part::from_word(name).map(|part| (part, 0)),
            DebugSymbol::Name(name) => Part::ALL.into_iter().find_map(|part| {
                Some((part, *self.streams[part as usize].labels.get(name.as_str())?))
            }),
        };
        if let Some((part, start)) = base
            && let Some(end) =
                usize::try_from(*offset).ok().and_then(|offset| start.checked_add(offset))
        {
            *offset = shifts.distance(&(part, start..end)) as u64;
        }
    }

    fn patch(&self, data: &mut Data, part: Part, at: &mut usize) {
        let size = size(data);
        let DataValue::Integers(integers) = &mut data.value else { return *at += size };
        for integer in std::mem::take(integers).iter() {
            let written = |&magnitude| {
                Integer::from(Literal { magnitude, negative: false, ..integer.literal() })
            };
            match self.values.get(&(part, *at)) {
                Some(values) => integers.extend(values.iter().map(written)),
                None => integers.push(integer.into_owned()),
            }
            *at += size;
        }
    }
}
