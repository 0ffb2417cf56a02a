//! The fifth generation of tensor cores, which keep their matrices in tensor memory.

mod allocation;
mod mma;
mod movement;
mod synchronization;

pub use allocation::*;
pub use mma::*;
pub use movement::*;
pub use synchronization::*;
