//! What an instruction does, from its declaration: roles, types, memory, effects and control flow.

mod answers;
mod argument;
mod constant;
mod effects;
mod facts;
mod guarded;
mod instruction_set;
mod memory;
mod profile;

pub(crate) use answers::writes;
pub use argument::Argument;
pub use effects::Effects;
pub use instruction_set::InstructionSet;
pub use memory::MemoryAccess;
