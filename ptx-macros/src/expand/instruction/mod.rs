//! A struct that declares an instruction.

pub(crate) mod conditions;
pub(crate) mod effects;
pub(crate) mod facts;
pub(crate) mod fields;
pub(crate) mod item;
pub(crate) mod table;
mod written_types;
