//! Reading what ptxas wrote.

use std::collections::BTreeMap;

use object::elf::FileHeader64;
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian, SectionIndex};

/// The sections of a cubin, by name. `object::File` refuses the program headers of older ones.
pub fn sections(cubin: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let table = FileHeader64::parse(cubin).unwrap().sections(LittleEndian, cubin).unwrap();
    let sections = table.iter().map(|section| {
        let name = String::from_utf8_lossy(table.section_name(LittleEndian, section).unwrap());
        (name.into_owned(), section.data(LittleEndian, cubin).unwrap_or_default().to_vec())
    });
    sections.collect()
}

/// Its `.text` sections.
pub fn machine_code(cubin: &[u8]) -> BTreeMap<String, Vec<u8>> {
    sections(cubin).into_iter().filter(|(name, _)| name.starts_with(".text.")).collect()
}

/// The name and the bytes of each symbol.
pub fn variables(cubin: &[u8]) -> Vec<(String, Vec<u8>)> {
    let table = FileHeader64::parse(cubin).unwrap().sections(LittleEndian, cubin).unwrap();
    let symbols = table.symbols(LittleEndian, cubin, object::elf::SHT_SYMTAB).unwrap();
    let variables = symbols.iter().filter_map(|symbol| {
        let section = table.section(SectionIndex(symbol.st_shndx(LittleEndian).into())).ok()?;
        let (start, size) =
            (symbol.st_value(LittleEndian) as usize, symbol.st_size(LittleEndian) as usize);
        let bytes = match section.sh_type(LittleEndian) {
            object::elf::SHT_NOBITS => vec![0; size],
            _ => section.data(LittleEndian, cubin).ok()?.get(start..start + size)?.to_vec(),
        };
        Some((
            String::from_utf8_lossy(symbols.symbol_name(LittleEndian, symbol).ok()?).into_owned(),
            bytes,
        ))
    });
    variables.collect()
}
