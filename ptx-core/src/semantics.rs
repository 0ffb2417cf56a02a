//! What an instruction does beyond its operands. Start at [`InstructionSet::effects`](crate::InstructionSet::effects).

pub use crate::declaration::{AsyncKind, Divergence, State, Threads};
pub use crate::query::Effects;
