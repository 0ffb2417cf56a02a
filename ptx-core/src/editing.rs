//! Changes to a module's text that keep its comments and layout, and names that it does not use yet.

pub use crate::edit::{Anchor, Edits, FreshNames};
