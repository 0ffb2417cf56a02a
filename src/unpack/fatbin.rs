//! NVIDIA's container. Its layout is not documented, so this follows what `fatbinary` writes.
//!
//! A fatbin is a header and entries. An entry is a header and a payload. All numbers are little-endian.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use memchr::memmem::Finder;
use ptx_instructions::Version;

use super::payload::{Compression, Payload, damaged};

pub const MAGIC: [u8; 4] = 0xBA55_ED50_u32.to_le_bytes();
const FATBIN_HEADER: u64 = 16;
const ENTRY_HEADER: usize = 64;

/// The first bytes of a fatbin: the magic number, the version 1, and the size of its header.
const SIGNATURE: [u8; 8] = 0x0010_0001_BA55_ED50_u64.to_le_bytes();
const ENTRY_VERSION: u64 = 0x0101;

// The kinds of entry, each one bit. A group holds several others in one payload, and their headers in its own.
const PTX: u64 = 1;
const CUBIN: u64 = 2;
const NVVM_IR: u64 = 8;
const GROUP: u64 = 0x100;

/// All the PTX of a binary may unpack to this many times the binary's size, but within these bounds.
const MOST_GROWTH: u64 = 1000;
const TOTAL: RangeInclusive<u64> = 256 << 20..=32 << 30;

/// What a binary holds for GPUs.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// The PTX modules, in the order of the file.
    pub entries: Vec<Entry>,
    /// How many cubins there are.
    pub machine_code: usize,
    /// How many modules of NVVM IR there are, as link-time optimisation uses them.
    pub nvvm_ir: usize,
    /// How many entries of yet other kinds there are.
    pub other_code: usize,
    /// What could not be read, so that entries may be missing.
    pub damage: Vec<io::Error>,
}

/// One PTX module, still packed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The architecture that its header gives, such as `sm_90a`.
    pub arch: String,
    /// The ISA version that its header gives.
    pub version: Version,
    payload: Arc<Payload>,
    /// Its bytes in the payload of a group.
    part: Option<Range<u64>>,
    /// The limit for the whole binary, if this entry would pass it.
    passed_limit: Option<u64>,
}

impl Entry {
    /// The size that its header gives, for which nothing is unpacked. It includes the NULs that end the text.
    ///
    /// # Errors
    /// The entry is longer than `Parser::MAX_BYTES`, or passes the limit for all the PTX of its binary.
    pub fn size(&self) -> io::Result<u64> {
        let whole = self.payload.size()?;
        if let Some(limit) = self.passed_limit {
            return Err(damaged(format!(
                "its header gives it {whole} bytes, which passes the limit of {limit} for all the PTX of this binary"
            )));
        }
        Ok(self.part.as_ref().map_or(whole, |part| part.end - part.start))
    }

    /// The text, which need not be UTF-8.
    ///
    /// # Errors
    /// The data is damaged, has another size than its header says, or is beyond a limit, as for [`Entry::size`].
    pub fn into_text(self) -> io::Result<Vec<u8>> {
        self.size()?;
        let mut text = self.payload.take(self.part)?;
        text.truncate(text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1));
        Ok(text)
    }
}

/// The fields of a header, each at its byte.
#[derive(Clone, Copy)]
struct Header<'a>(&'a [u8]);

impl Header<'_> {
    fn number(self, bytes: Range<usize>) -> u64 {
        self.0[bytes].iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
    }

    fn kind(self) -> u64 {
        self.number(0..2)
    }

    fn is_of_an_entry(self) -> bool {
        self.number(2..4) == ENTRY_VERSION
    }

    /// Where the payload starts: from the start of this header, or in a group from that of the group's payload.
    fn offset(self) -> u64 {
        self.number(4..8)
    }

    /// With padding. The header of a fatbin has its size here too.
    fn size(self) -> u64 {
        self.number(8..16)
    }

    /// What the first of these flags that is set stands for.
    fn flagged<T>(self, meanings: impl IntoIterator<Item = (u64, T)>) -> Option<T> {
        let flags = self.number(40..48);
        meanings.into_iter().find(|(flag, _)| flags & flag != 0).map(|(_, meaning)| meaning)
    }

    fn entry(self, payload: Arc<Payload>, part: Option<Range<u64>>) -> Entry {
        let suffix = self.flagged([(0x10_0000, "a"), (0x20_0000, "f")]).unwrap_or("");
        let arch = format!("sm_{}{suffix}", self.number(28..32));
        let version = Version::new(self.number(26..28) as u32, self.number(24..26) as u32);
        Entry { arch, version, payload, part, passed_limit: None }
    }

    fn payload(self, binary: &mut dyn Source, at: u64) -> io::Result<Arc<Payload>> {
        use Compression::{Lz4, Unknown, Zstd};
        let compression = self.flagged([(0x2000, Lz4), (0x8000, Zstd), (0x1000, Unknown)]);
        let packed =
            if compression.is_some() { self.number(16..20).min(self.size()) } else { self.size() };
        let bytes = bytes(binary, at + self.offset(), packed)?;
        Ok(Arc::new(Payload::new(bytes, compression.map(|how| (how, self.number(56..64))))))
    }
}

pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// The caller has held the size to that of the file.
fn bytes(binary: &mut dyn Source, at: u64, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(size).unwrap_or(usize::MAX))?;
    binary.seek(SeekFrom::Start(at))?;
    binary.take(size).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == size { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

impl Contents {
    /// Marks the entries for which there is no room, in a binary of this size. A group is unpacked as a whole.
    pub(super) fn limit_total(&mut self, binary_size: u64) {
        let limit = binary_size.saturating_mul(MOST_GROWTH).clamp(*TOTAL.start(), *TOTAL.end());
        let mut left = limit;
        for group in self.entries.chunk_by_mut(|a, b| Arc::ptr_eq(&a.payload, &b.payload)) {
            match left.checked_sub(group[0].payload.size().unwrap_or(0)) {
                Some(rest) => left = rest,
                None => group.iter_mut().for_each(|entry| entry.passed_limit = Some(limit)),
            }
        }
    }

    pub(super) fn note(&mut self, damage: String) {
        self.damage.push(damaged(damage));
    }

    /// Notes an entry that holds neither PTX nor other entries.
    fn add_other(&mut self, kind: u64, at: u64) {
        match kind {
            CUBIN => self.machine_code += 1,
            NVVM_IR => self.nvvm_ir += 1,
            _ if kind.is_power_of_two() => self.other_code += 1,
            _ => self.note(format!("the entry at byte {at} has the damaged kind {kind:#x}")),
        }
    }

    /// Reads the fatbins in these bytes. After damage it goes on at the next one.
    pub(super) fn add_fatbins(
        &mut self,
        binary: &mut dyn Source,
        Range { start: mut at, end }: Range<u64>,
    ) -> io::Result<()> {
        while let Some(start) = self.next_fatbin(binary, at..end)? {
            at = self.add_fatbin(binary, start..end)?;
        }
        Ok(())
    }

    /// Reads the fatbins that stand among other data. Code that handles fatbins has their signature too, so one
    /// counts only if an entry follows.
    pub(super) fn add_embedded(
        &mut self,
        binary: &mut dyn Source,
        Range { start: mut at, end }: Range<u64>,
    ) -> io::Result<()> {
        const STEP: u64 = 64 << 10;
        // As much as tells a fatbin: its header, and the kind and version of its first entry.
        const TELLING: usize = FATBIN_HEADER as usize + 4;
        let finder = Finder::new(&SIGNATURE);
        while at < end {
            let (from, window) = (at, bytes(binary, at, (end - at).min(STEP + TELLING as u64))?);
            for offset in finder.find_iter(&window) {
                let (start, first) = (from + offset as u64, window.get(offset..offset + TELLING));
                let entry = first.map(|first| Header(&first[FATBIN_HEADER as usize..]));
                if start >= at && entry.is_some_and(Header::is_of_an_entry) {
                    at = self.add_fatbin(binary, start..end)?;
                }
            }
            at = at.max(from + STEP);
        }
        Ok(())
    }

    /// Reads the fatbin that starts these bytes, and gives the byte up to which it has read.
    fn add_fatbin(
        &mut self,
        binary: &mut dyn Source,
        Range { start, end }: Range<u64>,
    ) -> io::Result<u64> {
        let header = bytes(binary, start, FATBIN_HEADER)?;
        let entries = start + Header(&header).number(6..8).max(FATBIN_HEADER);
        let last = entries.saturating_add(Header(&header).size());
        if last > end {
            self.note(format!("the fatbin at byte {start} is cut short, or its size is false"));
        }
        self.add_entries(binary, entries..last.min(end))
    }

    /// Only zeros stand between two fatbins.
    fn next_fatbin(
        &mut self,
        binary: &mut dyn Source,
        within: Range<u64>,
    ) -> io::Result<Option<u64>> {
        const STEP: usize = 256;
        let mut is_padding = true;
        for at in within.clone().step_by(STEP) {
            let window = bytes(binary, at, (within.end - at).min((STEP + MAGIC.len() - 1) as u64))?;
            let found = window.windows(MAGIC.len()).position(|bytes| bytes == MAGIC);
            let found = found.filter(|offset| at + *offset as u64 + FATBIN_HEADER <= within.end);
            let passed = &window[..found.unwrap_or(window.len().min(STEP))];
            if is_padding && passed.iter().any(|byte| *byte != 0) {
                is_padding = false;
                self.note(format!("the bytes from {} on are no fatbin", within.start));
            }
            if let Some(offset) = found {
                return Ok(Some(at + offset as u64));
            }
        }
        Ok(None)
    }

    /// Gives the byte up to which it has read.
    fn add_entries(
        &mut self,
        binary: &mut dyn Source,
        Range { start: mut at, end }: Range<u64>,
    ) -> io::Result<u64> {
        while at < end {
            let fixed = bytes(binary, at, (end - at).min(ENTRY_HEADER as u64))?;
            let header = Header(&fixed);
            if fixed.starts_with(&MAGIC) {
                break;
            }
            if fixed.len() < ENTRY_HEADER
                || header.offset() < 48
                || header.offset().saturating_add(header.size()) > end - at
            {
                self.note(format!("the entry at byte {at} is cut short, or its size is false"));
                break;
            }
            match header.kind() {
                PTX => self.entries.push(header.entry(header.payload(binary, at)?, None)),
                GROUP => {
                    let outer = bytes(binary, at, header.offset())?;
                    self.add_group(&outer, &header.payload(binary, at)?, at);
                }
                kind => self.add_other(kind, at),
            }
            at += header.offset() + header.size();
        }
        Ok(at)
    }

    /// The inner headers differ in length. Each is known by its version, and by starting where the last one ends.
    fn add_group(&mut self, outer: &[u8], payload: &Arc<Payload>, at: u64) {
        let count = ENTRY_HEADER..ENTRY_HEADER + 4;
        let count = outer.get(..count.end).map_or(1, |bytes| Header(bytes).number(count));
        let windows = outer.windows(ENTRY_HEADER).step_by(8).skip(1 + ENTRY_HEADER / 8);
        let (mut candidates, mut start) = (windows.map(Header), 0);
        for _ in 0..count {
            let next = candidates.find(|each| each.is_of_an_entry() && each.offset() == start);
            let Some(header) = next else {
                return self
                    .note(format!("the group at byte {at} lacks some of its {count} entries"));
            };
            let end = start.saturating_add(header.size());
            match header.kind() {
                PTX => self.entries.push(header.entry(payload.clone(), Some(start..end))),
                kind => self.add_other(kind, at),
            }
            start = end;
        }
    }
}
