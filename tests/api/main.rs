//! Tests that see only the public API and the command. They are one binary, since each costs a link.

mod command;
mod diagnostics;
mod harness;
mod json;
mod limits;
mod module_tree;
mod modules;
mod properties;
mod recovery;
