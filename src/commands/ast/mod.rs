//! `ptx-tools ast`.

mod command;
mod outline;

pub use command::{Args, run};
