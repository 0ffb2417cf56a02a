//! The subcommands over `ptx-passes`.

mod cfg;
mod command;
mod extract;
mod link;
mod retarget;
mod strip;

pub use command::Command;
