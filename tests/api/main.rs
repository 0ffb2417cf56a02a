//! Tests that see only the public API and the command. They are one binary, since each costs a link.

mod analysis;
mod check;
mod command;
mod constants;
mod diagnostics;
mod edits;
mod examples;
mod harness;
mod json;
mod kernel_facts;
mod limits;
mod manual;
mod memory;
mod module_tree;
mod modules;
mod properties;
mod recovery;
mod rename;
mod repetition;
mod resolution;
mod rewriting_with_ptxas;
mod roles;
mod suggestions;
mod traits;
mod traversal;
mod vendor_sets;
