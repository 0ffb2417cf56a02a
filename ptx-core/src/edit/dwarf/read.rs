//! Reading just enough DWARF to find its register names, lengths and offsets.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::part::Part;
use super::stream::{Distance, Stream};
use crate::resolve::{Names, Symbol};
use crate::tree::{DataValue, DebugAddress, DebugSymbol};

const AT_LOCATION: u64 = 0x02;
const AT_LOW_PC: u64 = 0x11;
const AT_FRAME_BASE: u64 = 0x40;

#[derive(Default)]
pub(super) struct Found<'r> {
    /// By the start of the name: its end, and the register.
    pub(super) registers: FxHashMap<(Part, usize), (usize, Symbol<'r>)>,
    pub(super) distances: Vec<Distance>,
}

/// `None` if the data is not DWARF that this reads.
pub(super) fn scan<'r>(
    streams: &[Stream; 5],
    functions: &FxHashMap<&str, Names<'r>>,
) -> Option<Found<'r>> {
    let mut scan = Scan {
        streams,
        functions,
        found: Found::default(),
        address_size: 8,
        lists: FxHashSet::default(),
    };
    let (mut info, mut tables) = (scan.cursor(Part::Info, 0), FxHashMap::default());
    while !info.is_done() {
        scan.unit(&mut info, &mut tables)?;
    }
    for part in [Part::PubNames, Part::PubTypes] {
        let mut index = scan.cursor(part, 0);
        while !index.is_done() {
            scan.name_index(&mut index)?;
        }
    }
    Some(scan.found)
}

struct Cursor<'s> {
    part: Part,
    stream: &'s Stream,
    at: usize,
}

impl<'s> Cursor<'s> {
    fn is_done(&self) -> bool {
        self.at >= self.stream.bytes.len()
    }

    fn take(&mut self, size: usize) -> Option<&'s [u8]> {
        let bytes = self.stream.bytes.get(self.at..)?.get(..size)?;
        self.at += size;
        Some(bytes)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        Some(self.take(size)?.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    /// The bytes through the first one that `is_last` accepts.
    fn through(&mut self, is_last: impl Fn(&u8) -> bool) -> Option<&'s [u8]> {
        self.take(1 + self.stream.bytes.get(self.at..)?.iter().position(is_last)?)
    }

    fn leb128(&mut self) -> Option<u64> {
        Some(
            self.through(|byte| *byte < 0x80)?
                .iter()
                .rev()
                .fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)),
        )
    }

    fn symbolic(&self) -> Option<&'s DataValue> {
        self.stream.symbolic.get(&self.at)
    }
}

/// For each code: whether the entry has children, and the attribute and form of each of its values.
type Abbreviations = FxHashMap<u64, (bool, Vec<(u64, u64)>)>;

fn abbreviations(mut table: Cursor<'_>) -> Abbreviations {
    let mut found = Abbreviations::default();
    while let Some(code @ 1..) = table.leb128() {
        let (_tag, has_children) = (table.leb128(), table.number(1) == Some(1));
        let pairs = std::iter::from_fn(|| table.leb128().zip(table.leb128()));
        found.insert(code, (has_children, pairs.take_while(|pair| *pair != (0, 0)).collect()));
    }
    found
}

struct Scan<'s, 'r> {
    streams: &'s [Stream; 5],
    functions: &'s FxHashMap<&'s str, Names<'r>>,
    found: Found<'r>,
    address_size: usize,
    /// The entries of location lists that have been read.
    lists: FxHashSet<usize>,
}

impl<'s, 'r> Scan<'s, 'r> {
    fn cursor(&self, part: Part, at: usize) -> Cursor<'s> {
        Cursor { part, stream: &self.streams[part as usize], at }
    }

    /// Reads a field that counts bytes from `start` of a part, and gives the place that it reaches.
    fn distance(
        &mut self,
        from: &mut Cursor<'s>,
        size: usize,
        part: Part,
        start: usize,
    ) -> Option<usize> {
        let (symbolic, field) = (from.symbolic(), (from.part, from.at..from.at + size));
        let value = from.number(size)?;
        let Some(symbolic) = symbolic else {
            let (end, limit) =
                (start.checked_add(value)?, u64::MAX >> 64_usize.checked_sub(8 * size)?);
            self.found.distances.push(Distance { field, between: (part, start..end), limit });
            return Some(end);
        };
        // The assembler works these out, so they need no change.
        let label = |name: &str| self.streams[part as usize].labels.get(name).copied();
        match symbolic {
            DataValue::Address(DebugAddress { base, offset, .. }) => {
                let base = if let DebugSymbol::Name(name) = base { label(name)? } else { 0 };
                base.checked_add(offset.unwrap_or(0).try_into().ok()?)
            }
            DataValue::Difference(end, begin) => {
                start.checked_add(label(end)?.checked_sub(label(begin)?)?)
            }
            DataValue::Integers(_) => None,
        }
    }

    /// Reads a length, and gives the end of what follows it.
    fn length(&mut self, from: &mut Cursor<'s>, size: usize) -> Option<usize> {
        self.distance(from, size, from.part, from.at + size)
    }

    fn unit(
        &mut self,
        info: &mut Cursor<'s>,
        tables: &mut FxHashMap<usize, Abbreviations>,
    ) -> Option<()> {
        let start = info.at;
        let end = self.length(info, 4)?;
        let version = info.number(2).filter(|version| (2..=4).contains(version))?;
        let at = self.distance(info, 4, Part::Abbrev, 0)?;
        let table =
            tables.entry(at).or_insert_with(|| abbreviations(self.cursor(Part::Abbrev, at)));
        self.address_size = info.number(1).filter(|size| matches!(size, 4 | 8))?;

        // The function of each open entry.
        let mut open: Vec<Option<Names<'r>>> = Vec::new();
        while info.at < end {
            let code = info.leb128()?;
            if code == 0 {
                open.pop();
                continue;
            }
            let (has_children, values) = table.get(&code)?;
            let mut function = open.last().copied().flatten();
            for &(attribute, form) in values {
                if attribute == AT_LOW_PC
                    && let Some(DataValue::Address(DebugAddress {
                        base: DebugSymbol::Name(name),
                        ..
                    })) = info.symbolic()
                {
                    function = self.functions.get(name.as_str()).copied().or(function);
                }
                let location =
                    function.filter(|_| matches!(attribute, AT_LOCATION | AT_FRAME_BASE));
                self.value(info, form, location, (start, version))?;
            }
            open.extend(has_children.then_some(function));
        }
        Some(())
    }

    /// One value in the `DW_FORM` of this number. With `location`, it locates a variable of that function.
    fn value(
        &mut self,
        info: &mut Cursor<'s>,
        form: u64,
        location: Option<Names<'r>>,
        (unit, version): (usize, usize),
    ) -> Option<()> {
        match form {
            // Blocks, by the size of their length.
            0x03 => self.block(info, 2, location),
            0x04 => self.block(info, 4, location),
            0x0a => self.block(info, 1, location),
            0x09 | 0x18 => {
                let (field, length) = (info.at, usize::try_from(info.leb128()?).ok()?);
                let bytes = info.at..info.at.checked_add(length)?;
                let limit = if info.at == field + 1 { 0x7f } else { 0 };
                let (field, between) = ((Part::Info, field..info.at), (Part::Info, bytes.clone()));
                self.found.distances.push(Distance { field, between, limit });
                self.expression(info, bytes, location)
            }
            // The offset of a location list.
            0x06 | 0x07 | 0x17 if location.is_some() => {
                let at = self.distance(info, if form == 0x07 { 8 } else { 4 }, Part::Loc, 0)?;
                self.list(self.cursor(Part::Loc, at), location)
            }
            // References to other entries.
            0x10 => self
                .distance(info, if version == 2 { self.address_size } else { 4 }, Part::Info, 0)
                .map(drop),
            0x11..=0x14 => self.distance(info, 1 << (form - 0x11), Part::Info, unit).map(drop),
            0x01 => info.take(self.address_size).map(drop),
            0x08 => info.through(|byte| *byte == 0).map(drop),
            0x0d | 0x0f => info.leb128().map(drop),
            0x19 => Some(()),
            0x0b | 0x0c => info.take(1).map(drop),
            0x05 => info.take(2).map(drop),
            0x06 | 0x0e | 0x17 => info.take(4).map(drop),
            0x07 | 0x20 => info.take(8).map(drop),
            _ => None,
        }
    }

    fn list(&mut self, mut list: Cursor<'s>, function: Option<Names<'r>>) -> Option<()> {
        while self.lists.insert(list.at)
            && list.take(2 * self.address_size)?.iter().any(|byte| *byte != 0)
        {
            // The length has two bytes, but clang writes one. No operation has a code below 3.
            let size = if *list.stream.bytes.get(list.at + 1)? < 3 { 2 } else { 1 };
            self.block(&mut list, size, function)?;
        }
        Some(())
    }

    fn block(
        &mut self,
        from: &mut Cursor<'s>,
        size: usize,
        function: Option<Names<'r>>,
    ) -> Option<()> {
        let end = self.length(from, size)?;
        self.expression(from, from.at..end, function)
    }

    /// The `DW_OP` operations in these bytes.
    fn expression(
        &mut self,
        from: &mut Cursor<'s>,
        bytes: Range<usize>,
        function: Option<Names<'r>>,
    ) -> Option<()> {
        while let Some(function) = function.filter(|_| from.at < bytes.end) {
            match from.number(1)? {
                // `regx`, and `bregx` with its offset.
                code @ (0x90 | 0x92) => {
                    let (start, number) = (from.at, from.leb128()?.to_be_bytes());
                    let name = str::from_utf8(&number).unwrap_or_default().trim_start_matches('\0');
                    if let Some(register) =
                        function.lookup(name).filter(|symbol| symbol.is_register())
                    {
                        self.found.registers.insert((from.part, start), (from.at, register));
                    }
                    if code == 0x92 {
                        from.leb128()?;
                    }
                }
                0x03 => _ = from.take(self.address_size)?,
                code @ 0x08..=0x0f => _ = from.take(1 << ((code - 0x08) / 2))?,
                0x15 | 0x94 | 0x95 => _ = from.take(1)?,
                0x10 | 0x11 | 0x23 | 0x70..=0x8f | 0x91 | 0x93 => _ = from.leb128()?,
                0x9d => _ = (from.leb128()?, from.leb128()?),
                0x06 | 0x12..=0x27 | 0x29..=0x2e | 0x30..=0x6f | 0x96 | 0x97 | 0x9c | 0x9f => {}
                _ => return None,
            }
        }
        from.take(bytes.end.checked_sub(from.at)?).map(drop)
    }

    /// One table of `.debug_pubnames` or `.debug_pubtypes`.
    fn name_index(&mut self, index: &mut Cursor<'s>) -> Option<()> {
        let (end, _version) = (self.length(index, 4)?, index.take(2)?);
        let unit = self.distance(index, 4, Part::Info, 0)?;
        self.distance(index, 4, Part::Info, unit)?;
        while index.at < end && self.distance(index, 4, Part::Info, unit)? != unit {
            index.through(|byte| *byte == 0)?;
        }
        index.at = index.at.max(end);
        Some(())
    }
}
