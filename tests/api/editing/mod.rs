//! Changing a text or a tree.

pub mod dwarf;
pub mod edits;
pub mod rename;
pub mod rewriting_with_ptxas;
pub mod traversal;
pub mod tree_edits;
pub mod visitor;
