//! From the sites of a file to its diagnostics.

mod blocks;
mod effects;
mod file;
mod names;
mod operands;
mod outline;
mod processor;
mod template;

pub use file::{Judge, OPTIONAL};
