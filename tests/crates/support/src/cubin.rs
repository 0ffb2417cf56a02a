//! Reading what ptxas wrote.

use std::collections::BTreeMap;

use object::{File, Object, ObjectSection};

/// The sections of a cubin, by name.
pub fn sections(cubin: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let file = File::parse(cubin).unwrap();
    let sections = file.sections().map(|section| {
        (section.name().unwrap().to_owned(), section.data().unwrap_or_default().to_vec())
    });
    sections.collect()
}

/// Its `.text` sections.
pub fn machine_code(cubin: &[u8]) -> BTreeMap<String, Vec<u8>> {
    sections(cubin).into_iter().filter(|(name, _)| name.starts_with(".text.")).collect()
}
