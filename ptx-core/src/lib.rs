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
mod overlap;
mod parse;
mod print;
mod query;
mod resolve;

pub mod checking;
pub mod editing;
pub mod modifiers;
pub mod semantics;
pub mod syntax;
pub mod template;
pub mod text;
pub mod tree;
pub mod vendor;
pub mod visit;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

// The common names are also here, for short imports.
#[doc(no_inline)]
pub use self::{checking::*, editing::*, modifiers::*, syntax::*, tree::*};
#[cfg(feature = "export")]
pub use export::export_isa;
#[doc(no_inline)]
pub use semantics::{
    Access, Argument, Flow, InstructionSet, Memory, MemoryAccess, OperandType, Role,
};
#[doc(no_inline)]
pub use vendor::{Overlap, overlaps};
