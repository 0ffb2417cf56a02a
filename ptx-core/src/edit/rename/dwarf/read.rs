//! Reading just enough DWARF to find its register names, lengths and offsets.

use rustc_hash::{FxHashMap, FxHashSet};

use super::patches::{Distance, Encoding};
use super::stream::{Cursor, Part, PerPart, Stream};
use super::tables::{self, AT_LOW_PC, Argument};
use crate::resolve::{Names, Symbol};
use crate::tree::{DataValue, DebugAddress, DebugSymbol};

/// The form that says that the real form stands before the value.
const FORM_INDIRECT: u64 = 0x16;

#[derive(Default)]
pub(super) struct Found<'r> {
    /// By the start of the name: its end, and the register.
    pub(super) registers: FxHashMap<(Part, usize), (usize, Symbol<'r>)>,
    /// The names of registers that stand in the entry of no function, and are not the module's.
    pub(super) homeless: FxHashSet<String>,
    pub(super) distances: Vec<Distance>,
}

/// `None` if the data is not DWARF that this reads.
pub(super) fn scan<'r>(
    streams: &PerPart<Stream>,
    functions: &FxHashMap<&str, Names<'r>>,
    module: Names<'r>,
) -> Option<Found<'r>> {
    let (found, unit, lists) = Default::default();
    let mut scan = Scan { streams, functions, module, found, unit, lists };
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
    let mut ranges = scan.cursor(Part::Aranges, 0);
    while !ranges.is_done() {
        let (end, _version) = (scan.length(&mut ranges, 4)?, ranges.take(2)?);
        scan.distance(&mut ranges, 4, Part::Info, 0)?;
        ranges.at = ranges.at.max(end);
    }
    Some(scan.found)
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

/// Where an entry has expressions.
enum Held {
    /// From the first offset to the second.
    Block(usize, usize),
    /// In the location list at this offset.
    List(usize),
}

#[derive(Default)]
struct Unit {
    start: usize,
    version: usize,
    address_size: usize,
}

struct Scan<'s, 'r> {
    streams: &'s PerPart<Stream>,
    functions: &'s FxHashMap<&'s str, Names<'r>>,
    module: Names<'r>,
    found: Found<'r>,
    /// The unit that is being read.
    unit: Unit,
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
            let end = start.checked_add(value)?;
            let between = (part, start..end);
            self.found.distances.push(Distance { field, between, encoding: Encoding::Unsigned });
            return Some(end);
        };
        // The assembler works these out.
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

    /// The same as [`Self::distance`] for a LEB128 number. Without `start`, it is the length of what follows it.
    fn leb128_distance(
        &mut self,
        from: &mut Cursor<'s>,
        part: Part,
        start: Option<usize>,
    ) -> Option<usize> {
        let (at, value) = (from.at, usize::try_from(from.leb128()?).ok()?);
        let start = start.unwrap_or(from.at);
        let end = start.checked_add(value)?;
        let (field, between) = ((from.part, at..from.at), (part, start..end));
        self.found.distances.push(Distance { field, between, encoding: Encoding::Leb128 });
        Some(end)
    }

    /// Reads the offset of an entry from the start of the section.
    fn section_reference(&mut self, from: &mut Cursor<'s>) -> Option<usize> {
        let size = if self.unit.version == 2 { self.unit.address_size } else { 4 };
        self.distance(from, size, Part::Info, 0)
    }

    /// The function whose name or label starts here.
    fn function_at(&self, cursor: &Cursor<'s>) -> Option<Names<'r>> {
        self.functions.get(cursor.label()?).copied()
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
        let address_size = info.number(1).filter(|size| matches!(size, 4 | 8))?;
        self.unit = Unit { start, version, address_size };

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
            let mut expressions = Vec::new();
            for &(attribute, mut form) in values {
                while form == FORM_INDIRECT {
                    form = info.leb128()?;
                }
                if attribute == AT_LOW_PC {
                    function = self.function_at(info).or(function);
                }
                self.value(info, attribute, form, &mut expressions)?;
            }
            // The attribute that tells the function may be the last.
            for held in expressions {
                match held {
                    Held::Block(start, end) => {
                        self.expression(&mut self.cursor(Part::Info, start), end, function)?
                    }
                    Held::List(at) => self.list(self.cursor(Part::Loc, at), function)?,
                }
            }
            open.extend(has_children.then_some(function));
        }
        Some(())
    }

    /// One value in the `DW_FORM` of this number. Where it has expressions is added to `held`.
    fn value(
        &mut self,
        info: &mut Cursor<'s>,
        attribute: u64,
        form: u64,
        held: &mut Vec<Held>,
    ) -> Option<()> {
        let Unit { start: unit, version, address_size } = self.unit;
        match form {
            // Blocks, by the size of their length, and `exprloc`.
            0x03 | 0x04 | 0x09 | 0x0a | 0x18 => {
                let end = match form {
                    0x03 => self.length(info, 2)?,
                    0x04 => self.length(info, 4)?,
                    0x0a => self.length(info, 1)?,
                    _ => self.leb128_distance(info, Part::Info, None)?,
                };
                let (start, bytes) = (info.at, info.take(end.checked_sub(info.at)?)?);
                match tables::block_is_expression(attribute) {
                    _ if form == 0x18 => held.push(Held::Block(start, end)),
                    Some(true) => held.push(Held::Block(start, end)),
                    None if bytes.iter().any(|byte| tables::names_register(*byte)) => return None,
                    _ => {}
                }
            }
            // The offset of a location list. In a member's entry, only DWARF 3 takes `data4` and `data8` as one.
            0x06 | 0x07 | 0x17
                if tables::offset_is_list(attribute, form != 0x17 && version != 3) =>
            {
                let size = if form == 0x07 { 8 } else { 4 };
                held.push(Held::List(self.distance(info, size, Part::Loc, 0)?));
            }
            // References to other entries.
            0x10 => _ = self.section_reference(info)?,
            0x11..=0x14 => _ = self.distance(info, 1 << (form - 0x11), Part::Info, unit)?,
            0x15 => _ = self.leb128_distance(info, Part::Info, Some(unit))?,
            // An address, a string, and constants by their size.
            0x01 => _ = info.take(address_size)?,
            0x08 => _ = info.through(|byte| *byte == 0)?,
            0x0d | 0x0f => _ = info.leb128()?,
            0x19 => {}
            0x0b | 0x0c => _ = info.take(1)?,
            0x05 => _ = info.take(2)?,
            0x06 | 0x0e | 0x17 => _ = info.take(4)?,
            0x07 | 0x20 => _ = info.take(8)?,
            _ => return None,
        }
        Some(())
    }

    fn list(&mut self, mut list: Cursor<'s>, mut function: Option<Names<'r>>) -> Option<()> {
        let size = self.unit.address_size;
        while self.lists.insert(list.at) {
            function = self.function_at(&list).or(function);
            let is_number = list.symbolic().is_none();
            let (first, owner, last) =
                (list.take(size)?, self.function_at(&list), list.take(size)?);
            if first.iter().chain(last).all(|byte| *byte == 0) {
                break;
            }
            // This entry only gives the address from which the next ones count.
            if is_number && first.iter().all(|byte| *byte == 0xff) {
                function = owner.or(function);
                continue;
            }
            // The length has two bytes, but clang writes one. No operation has a code below 3.
            let is_long = list.stream.is_value(&(list.at..list.at + 2))
                || *list.stream.bytes.get(list.at + 1)? < 3;
            let length_size = if is_long { 2 } else { 1 };
            let end = self.length(&mut list, length_size)?;
            self.expression(&mut list, end, function)?;
        }
        Some(())
    }

    /// The `DW_OP` operations from here to `end`.
    fn expression(
        &mut self,
        from: &mut Cursor<'s>,
        end: usize,
        function: Option<Names<'r>>,
    ) -> Option<()> {
        while from.at < end {
            for argument in tables::arguments(from.take(1)?[0])? {
                self.argument(from, *argument, function)?;
            }
        }
        (from.at == end).then_some(())
    }

    fn argument(
        &mut self,
        from: &mut Cursor<'s>,
        argument: Argument,
        function: Option<Names<'r>>,
    ) -> Option<()> {
        let (at, unit) = (from.at, self.unit.start);
        match argument {
            Argument::Bytes(size) => _ = from.take(size)?,
            Argument::Address => _ = from.take(self.unit.address_size)?,
            Argument::Leb128 => _ = from.leb128()?,
            Argument::Register => {
                let number = from.leb128()?.to_be_bytes();
                let name = str::from_utf8(&number).unwrap_or_default().trim_start_matches('\0');
                let symbol = function.unwrap_or(self.module).lookup(name);
                match symbol.filter(|symbol| symbol.is_register()) {
                    Some(register) => {
                        _ = self.found.registers.insert((from.part, at), (from.at, register))
                    }
                    None if function.is_none() => _ = self.found.homeless.insert(name.to_owned()),
                    None => {}
                }
            }
            Argument::Jump if matches!(from.symbolic(), Some(DataValue::Difference(..))) => {
                _ = from.take(2)?
            }
            Argument::Jump => {
                let offset = (from.number(2)? as u16).cast_signed();
                let between = (from.part, from.at..from.at.checked_add_signed(offset.into())?);
                let field = (from.part, at..from.at);
                self.found.distances.push(Distance { field, between, encoding: Encoding::Signed });
            }
            Argument::InUnit(size) => _ = self.distance(from, size, Part::Info, unit)?,
            Argument::TypeInUnit => _ = self.leb128_distance(from, Part::Info, Some(unit))?,
            Argument::InSection => _ = self.section_reference(from)?,
            Argument::Data => {
                _ = from.leb128().and_then(|length| from.take(length.try_into().ok()?))?
            }
            Argument::ShortData => _ = from.number(1).and_then(|length| from.take(length))?,
            // Its operations follow at once, and so are read as those of the outer expression.
            Argument::Expression => _ = self.leb128_distance(from, from.part, None)?,
        }
        Some(())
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
