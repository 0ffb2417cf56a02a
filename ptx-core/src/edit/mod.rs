//! Changing a module safely: edits to its source, renaming, fresh names, and validation.

mod dwarf;
mod fresh;
mod layout;
mod rename;
mod respell;
mod source;
mod validate;

pub use fresh::FreshNames;
pub use source::{Anchor, Edits};
