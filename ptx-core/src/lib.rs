//! NVIDIA's PTX without its instructions: the syntax tree, the parser, the printer, the checker, and
//! the [`ptx`] attribute that declares an instruction.
//!
//! Most programs want `ptx-instructions`, which adds NVIDIA's ISA and re-exports all of this. Depend on
//! this crate alone to declare an instruction set that has none of NVIDIA's.

#![deny(missing_docs)]

// Lets the macros' output name this crate from inside it.
extern crate self as ptx_core;

mod check;
#[allow(missing_docs, reason = "these items are public only for the macro's output")]
mod declaration;
mod diagnostic;
mod edit;
#[cfg(feature = "export")]
mod export;
mod format;
mod isa;
mod kernel;
#[allow(missing_docs, reason = "these items are public only for the macro's output")]
mod matcher;
mod order;
mod parse;
mod print;
mod query;
mod resolve;
mod threads;

pub mod resolved;
pub mod semantics;
pub mod template;
pub mod text;
pub mod tree;
pub mod vendor;
pub mod visit;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use ptx_macros::{NodeEq, Parse, Unparse, ptx};

pub use check::{Feature, Requirements};
pub use declaration::table::Fields;
pub use declaration::{Access, Flow, Memory, OperandType, Role, Syntax, Unknown};
pub use diagnostic::{Code, Diagnostic, Fix, Severity};
pub use edit::{Anchor, Edits, FreshNames, FreshRegisters};
#[cfg(feature = "export")]
pub use export::export_isa;
pub use format::format_as;
pub use isa::{
    Comparison, Modifier, Relation, Rounding, Scope, Sem, Space, Target, TargetOption, Type,
    VectorWidth, Version,
};
pub use kernel::{KernelFacts, LaunchBounds, ParameterLayout};
pub use parse::{
    Items, Parse, Parser, Recovered, items_as, parse_as, parse_in_parallel_as, parse_recovering_as,
    parse_whole,
};
pub use print::{Printer, Token, Unparse};
pub use query::{Argument, InstructionSet, MemoryAccess};
pub use resolve::{
    Names, Occurrence, Reference, References, Resolution, Symbol, SymbolKind, Usage,
};
pub use text::span::{Span, Spanned};
pub use tree::common::*;
pub use vendor::overlap::{Overlap, overlaps};
