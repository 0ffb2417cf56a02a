//! `ptx-tools check-asm`: PTX in the strings of C++, Rust and Python.
//!
//! The reader of each language turns a file into [`sites`], each with the [`statement`]s that it can become. The
//! [`judge`] knows only those.

mod command;
mod constraint;
mod cpp;
mod judge;
mod language;
mod placeholders;
mod python;
mod rust;
mod sites;
mod sources;
mod statement;
mod text;

pub use command::{Args, run};
