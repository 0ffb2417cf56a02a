//! What instructions do beyond reading and writing their operands.
//!
//! [`InstructionSet::effects`](crate::InstructionSet::effects) gives the [`Effects`] of an instruction.

pub use crate::declaration::{Divergence, State, Threads};
pub use crate::query::Effects;
