//! `ptx-tools info`.

mod command;
mod kernel;
pub mod symbols;

pub use command::{Args, run};
