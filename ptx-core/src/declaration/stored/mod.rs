//! Serde for declared structs and sets.

#[cfg(feature = "serde")]
pub(crate) mod instruction;
#[cfg(feature = "serde")]
pub(crate) mod set;
