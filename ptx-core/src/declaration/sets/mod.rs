//! Instruction sets: what they hold, and how an instruction gets from one into another.

pub(crate) mod contents;
pub(crate) mod convert;
pub(crate) mod extension;
pub(crate) mod index;
