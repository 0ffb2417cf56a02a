//! Where a binary keeps its fatbins.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use object::read::archive::ArchiveFile;
use object::{File, FileKind, Object, ObjectSection, ReadCache, ReadRef};
use ptx_instructions::Parser;

use super::fatbin::{Contents, MAGIC};
use super::payload::damaged;

/// A PE file cuts the name of a section to 8 bytes.
const SECTIONS: [&[u8]; 4] = [b".nv_fatbin", b"__nv_relfatbin", b".nv_fatb", b"__nv_rel"];

/// The number of NVIDIA's GPUs in the header of an ELF file.
const EM_CUDA: [u8; 2] = 190_u16.to_le_bytes();

/// Enough to tell the kind of a binary.
const FIRST_BYTES: u64 = 4096;

/// Finds the PTX in a binary: in the sections that nvcc writes, and in fatbins that stand anywhere else as plain data.
/// It keeps only the packed PTX in memory.
///
/// # Errors
/// The file cannot be read, or is no binary of a known kind. Damage further in is listed in the result.
pub fn read(mut binary: impl Read + Seek) -> io::Result<Contents> {
    let size = binary.seek(SeekFrom::End(0))?;
    let (cache, mut contents) = (ReadCache::new(binary), Contents::default());
    let mut sections = Vec::new();
    if FileKind::parse(&cache) == Ok(FileKind::Archive) {
        let archive = ArchiveFile::parse(&cache).map_err(damaged)?;
        if archive.is_thin() {
            return Err(damaged(
                "it is a thin archive, which holds only the names of its objects; unpack those",
            ));
        }
        for member in archive.members() {
            let found = member.map_err(damaged).and_then(|member| {
                let (start, size) = member.file_range();
                let found = fatbins(cache.range(start, size), size, &mut contents)?;
                Ok(found.into_iter().flatten().map(move |place| {
                    start.saturating_add(place.start)..start.saturating_add(place.end)
                }))
            });
            found.map_or_else(|error| contents.damage.push(error), |found| sections.extend(found));
        }
    } else {
        sections = fatbins(&cache, size, &mut contents)?
            .ok_or_else(|| damaged("it is no fatbin, ELF file, PE file or static archive"))?;
    }
    let (mut binary, mut end) = (cache.into_inner(), 0);
    sections.sort_by_key(|section| section.start);
    for section in sections {
        if section.end > size {
            let at = section.start;
            contents.note(format!("the section at byte {at} goes on beyond the end of the file"));
        }
        // However the sections of a damaged file overlap, each byte is read once.
        contents.add_embedded(&mut binary, end..section.start.min(size))?;
        contents.add_fatbins(&mut binary, section.start.max(end)..section.end.min(size))?;
        end = end.max(section.end);
    }
    contents.add_embedded(&mut binary, end..size)?;
    contents.limit_total(size);
    Ok(contents)
}

/// The same for a source that cannot seek, and so is held in memory.
pub fn read_stream(mut stream: impl Read) -> io::Result<Contents> {
    const MOST: usize = Parser::MAX_BYTES;
    let mut bytes = Vec::new();
    stream.by_ref().take(FIRST_BYTES).read_to_end(&mut bytes)?;
    // The header of a PE file may stand anywhere after its `MZ`.
    if bytes.starts_with(&MAGIC) || bytes.starts_with(b"MZ") || FileKind::parse(&bytes[..]).is_ok()
    {
        stream.take((MOST + 1 - bytes.len()) as u64).read_to_end(&mut bytes)?;
    }
    if bytes.len() > MOST {
        return Err(damaged(format!(
            "it is longer than the limit of {MOST} bytes for a stream; give the name of a file"
        )));
    }
    read(Cursor::new(bytes))
}

/// The parts that hold nothing but fatbins. `None` if it is of no known kind.
fn fatbins<'a>(
    data: impl ReadRef<'a>,
    size: u64,
    contents: &mut Contents,
) -> io::Result<Option<Vec<Range<u64>>>> {
    if data.read_bytes_at(0, 4) == Ok(&MAGIC) {
        return Ok(Some(std::iter::once(0..size).collect()));
    }
    match FileKind::parse(data) {
        Err(_) => return Ok(None),
        Ok(FileKind::Elf32 | FileKind::Elf64) if data.read_bytes_at(18, 2) == Ok(&EM_CUDA) => {
            contents.machine_code += 1;
            return Ok(Some(Vec::new()));
        }
        // A member of a Windows library that only names a function of some DLL.
        Ok(FileKind::CoffImport) => return Ok(Some(Vec::new())),
        Ok(_) => {}
    }
    let file =
        File::parse(data).map_err(|error| damaged(format!("its headers are damaged: {error}")))?;
    let is_wanted = |name: &[u8]| SECTIONS.contains(&name);
    let sections = file.sections().filter(|section| section.name_bytes().is_ok_and(is_wanted));
    let places = sections.filter_map(|section| section.file_range());
    Ok(Some(places.map(|(start, size)| start..start.saturating_add(size)).collect()))
}
