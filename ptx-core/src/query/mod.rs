//! What an instruction does, from its declaration: roles, types, memory, effects and control flow.

mod argument;
pub(crate) mod call;
mod constant;
mod effects;
mod facts;
mod guarded;
mod instruction_set;
mod memory;
mod profile;
pub(crate) mod resolved;
mod untyped;

pub use argument::Argument;
pub use effects::Effects;
pub use instruction_set::InstructionSet;
pub use memory::MemoryAccess;
pub(crate) use untyped::writes;
