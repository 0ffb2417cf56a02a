//! Long lists of numbers in a few bytes each.

pub(crate) mod encoding;
pub(crate) mod list;
