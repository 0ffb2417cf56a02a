//! The inline asm of Triton, CuTe DSL and MLIR's bindings.

mod calls;
mod lexer;
mod placeholders;
mod scopes;
mod strings;

pub use calls::{has_statement, sites};
pub use lexer::tokens;
