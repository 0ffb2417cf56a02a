//! The names of C++ and Rust items, as their source spells them.

mod names;
mod watchdog;

pub use names::{demangle, spellings, with_plain_name};
