//! The `asm!` calls of Rust, and the `ptx_asm!` of cuda-oxide.

mod lexer;
mod macro_rules;
mod matcher;
mod scan;
mod statement;

pub use lexer::tokens;
pub use scan::{has_statement, sites};
