//! Changing a module safely: edits to its source, renaming, lowering, fresh names and validation.

mod fresh_names;
pub(crate) mod lower;
pub(crate) mod rename;
pub(crate) mod text;
mod validate;

pub use fresh_names::{FreshNames, FreshRegisters};
pub use text::edits::{Anchor, Edits};
