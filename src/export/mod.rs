//! The declarations of an instruction set as JSON, for tools in other languages.

mod conditions;
mod facts;
mod instruction;
mod isa;
pub(crate) mod words;

pub use isa::export_isa;
pub(crate) use isa::export_some;
