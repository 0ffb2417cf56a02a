//! The declarations of an instruction set as JSON, for tools in other languages.

mod conditions;
mod facts;
mod instruction;
mod isa;

pub use isa::export_isa;
