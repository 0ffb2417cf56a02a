//! Keeping DWARF data true while registers are renamed.

mod patches;
mod read;
mod registers;
mod stream;
mod tables;

pub(crate) use registers::respell_registers;
