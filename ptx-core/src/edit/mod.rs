//! Changing a module safely: edits to its source, renaming, lowering, fresh names and validation.

mod carry;
mod convert;
mod directives;
mod dwarf;
mod enclosing;
mod fresh;
mod guarding;
mod lines;
mod lower;
mod rename;
mod respell;
mod source;
mod validate;

pub use fresh::FreshNames;
pub use source::{Anchor, Edits};
