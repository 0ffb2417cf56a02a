//! Changing a module safely: edits to its source, renaming, fresh names, and validation.
//!
//! The functions here are `#[inline]` for the sake of build time: rustc then compiles them only for a
//! program that calls them, and most programs edit nothing.

mod dwarf;
mod fresh;
mod layout;
mod rename;
mod respell;
mod source;
mod validate;

pub use fresh::FreshNames;
pub use source::{Anchor, Edits};
