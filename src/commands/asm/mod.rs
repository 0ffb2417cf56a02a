//! `ptx-tools check-asm`: PTX in the strings of C++ and Rust.

mod command;
mod cpp;
mod groups;
mod lexer;
mod literal;
mod processor;
mod rust;
mod statement;
mod verdict;

pub use command::{Args, run};
