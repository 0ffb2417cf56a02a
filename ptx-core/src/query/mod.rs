//! What an instruction does, from its declaration: roles, memory and control flow.

mod answers;
mod argument;
mod guarded;
mod instruction_set;
mod memory;
mod profile;

pub(crate) use answers::writes;
pub use argument::Argument;
pub use instruction_set::InstructionSet;
pub use memory::MemoryAccess;
