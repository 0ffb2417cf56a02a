//! Renaming, in the tree, in the text and in DWARF.

pub(crate) mod changes;
pub(crate) mod dwarf;
pub(crate) mod plan;
