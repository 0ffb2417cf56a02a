//! `ptx-tools info`.

mod command;
mod kernel;
mod symbols;

pub use command::{Args, run};
