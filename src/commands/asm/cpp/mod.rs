//! The `asm` statements of CUDA C++.
//!
//! This is a preprocessor that does not know the whole build. A condition on a macro that nothing has defined can go
//! either way, so both `branches` are kept, and a statement is read once for each of its `readings`.

mod branches;
mod directive;
mod expand;
mod flags;
mod lexer;
mod macros;
mod project;
mod readings;
mod scan;
mod statement;
mod surroundings;
mod unit;

pub use directive::{includes, starts_with_directive};
pub use flags::Flags;
pub use lexer::tokens;
pub use project::sites;
pub use statement::has_statement;
