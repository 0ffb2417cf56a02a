//! `ptx-tools run`.

mod argument;
mod array;
pub mod command;
mod npy;
mod usage;
