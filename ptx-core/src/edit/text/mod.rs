//! Changes to a source text that keep its comments and layout.

pub(crate) mod edits;
pub(crate) mod line_markers;
pub(crate) mod lines;
