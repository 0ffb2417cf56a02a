//! Keeping DWARF data true while registers are renamed.

mod part;
mod read;
mod registers;
mod stream;

pub(super) use registers::respell_registers;
