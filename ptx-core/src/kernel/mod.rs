//! What a launcher needs to know about a kernel.

mod facts;
mod parameters;
mod shared_memory;

pub use facts::{KernelFacts, LaunchBounds};
pub use parameters::ParameterLayout;
pub(crate) use parameters::{SMALL_BUFFER, parameter_bytes};
