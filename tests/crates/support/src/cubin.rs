//! Reading what ptxas wrote.

use std::collections::BTreeMap;

use object::LittleEndian;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, SectionHeader};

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
