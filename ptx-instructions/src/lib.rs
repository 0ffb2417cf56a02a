//! Reads, checks, rewrites and prints NVIDIA's PTX as a typed tree.

#![deny(missing_docs)]

// Lets the macro's output name this crate from inside it.
extern crate self as ptx_instructions;

mod instruction;
pub mod isa;
mod read;

pub use instruction::Instruction;
pub use ptx_core::__private::{SpannedInInstructions as Spanned, ptx_in_instructions as ptx};
pub use ptx_core::*;
pub use read::{items, parse, parse_recovering};
