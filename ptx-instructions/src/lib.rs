//! Reads, checks, rewrites and prints NVIDIA's PTX as a typed tree.
//!
//! ```
//! use ptx_instructions::{Instruction, Type, parse};
//!
//! let mut module = parse(".version 8.0 .target sm_80 .entry k() { .reg .f32 x; add.f32 x, x, 1.0; }")?;
//! for each in module.instructions_mut() {
//!     if let Instruction::Add(add) = &mut each.instruction {
//!         add.ftz = add.ty == Type::F32;
//!     }
//! }
//! assert!(module.check().is_empty());
//! assert!(module.to_string().contains("add.ftz.f32 x, x, 1.0;"));
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Read a module | [`parse`], [`parse_recovering`], [`items`] |
//! | Walk the tree | [`Module`], [`Function`], [`Statement`], [`Guarded`] |
//! | Visit every node of a kind | [`visit`] |
//! | Ask any instruction for its registers, memory and control flow | [`InstructionSet`] |
//! | Handle one instruction by its fields | [`Instruction`], [`isa`] |
//! | Find faults, names and kernel facts | [`Module::check`], [`Module::resolve`], [`Module::kernel_facts`] |
//! | Change the text and keep its comments | [`Edits`] |
//! | Lay the text out anew | [`format()`] |
//! | Declare an instruction or a set of your own | [`ptx`], [`parse_as`] |
//!
//! The [`manual`] has the rest. The `serde` feature implements `Serialize` and `Deserialize` for the tree and for every declaration,
//! and the `export` feature gives `export_isa`.

#![deny(missing_docs)]

// Lets the macro's output name this crate from inside it.
extern crate self as ptx_instructions;

mod builder;
mod instruction;
pub mod isa;
// Its snippets run from the repository, where the files that they read are.
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod read;

pub use builder::FunctionBuilder;
pub use instruction::Instruction;
// The output of these macros names this crate, so that a user needs no other.
pub use ptx_core::__private::{
    ParseInInstructions as Parse, SpannedInInstructions as Spanned,
    UnparseInInstructions as Unparse, ptx_in_instructions as ptx,
};
#[doc(inline)]
pub use ptx_core::*;
pub use read::{format, items, parse, parse_recovering};
