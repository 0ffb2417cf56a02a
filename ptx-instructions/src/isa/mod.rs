//! NVIDIA's instructions, a struct for each operation, and the enums of their modifiers.

#[macro_use]
mod target_groups;

mod arithmetic;
mod flow;
mod matrix;
mod memory;
mod misc;
mod modifiers;
mod mov;
mod stack;
mod tcgen05;
mod threads;

pub use arithmetic::*;
pub use flow::*;
pub use matrix::*;
pub use memory::*;
pub use misc::*;
pub use modifiers::*;
pub use mov::*;
pub use stack::*;
pub use tcgen05::*;
pub use threads::*;
