//! Serde for declared structs and sets.

pub(crate) mod extension;
pub(crate) mod instruction;
pub(crate) mod set;
