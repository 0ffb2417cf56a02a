//! Operands, calls and frames as a translator or a simulator needs them: with no name left to look up.
//!
//! Start at [`Argument::resolve`](crate::Argument::resolve), [`InstructionSet::call`](crate::InstructionSet::call) and
//! [`Resolution::frame`](crate::Resolution::frame).

pub use crate::isa::Special;
pub use crate::query::call::{Binding, Call};
pub use crate::query::resolved::{Location, Register, Resolved};
pub use crate::resolve::Frame;
