//! What any instruction does: its operands' roles and types, its memory, its control flow and its other effects.
//!
//! Start at [`InstructionSet`].

pub use crate::declaration::{Access, Divergence, Flow, Memory, OperandType, Role, State, Threads};
pub use crate::query::{Argument, Effects, InstructionSet, MemoryAccess};
