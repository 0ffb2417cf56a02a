//! The subcommands over `ptx-passes`.

mod command;

pub use command::Command;
