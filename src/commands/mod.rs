//! The subcommands.

pub mod asm;
pub mod ast;
pub mod cfg;
pub mod check;
pub mod completions;
pub mod dispatch;
pub mod fmt;
pub mod function_name;
pub mod info;
pub mod passes;
pub mod print;
pub mod run;
pub mod syntax;
