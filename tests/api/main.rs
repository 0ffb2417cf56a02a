//! The library, the command and the examples, as users meet them. They are one binary, since each costs a link.

mod analysis;
mod byte_reader;
mod check;
mod command;
mod constants;
mod deriving;
mod diagnostics;
mod dialect;
mod dwarf;
mod edits;
mod effects;
mod everyday;
mod examples;
mod extension_faults;
mod harness;
mod inline_asm;
mod json;
mod kernel_facts;
mod limits;
mod manual;
mod memory;
mod module_tree;
mod modules;
mod passes;
mod properties;
mod recovery;
#[allow(dead_code, reason = "it shared these with other tests of its release")]
#[path = "../released/0.1/tests/api/examples.rs"]
mod released_0_1;
#[path = "../released/0.1.1/tests/mod.rs"]
mod released_0_1_1;
mod rename;
mod resolution;
mod rewriting_with_ptxas;
mod roles;
mod suggestions;
mod targets;
mod templates;
mod text;
mod traits;
mod traversal;
mod vendor_sets;
mod visitor;
