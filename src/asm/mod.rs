//! PTX in the source of other languages.

mod command;

pub use command::Command;
