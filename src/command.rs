//! The subcommands.

use clap::Parser;

use crate::outcome::Outcome;
use crate::set::Set;
use crate::{asm, ast, check, info, passes, print, syntax};

/// Checks, prints and inspects NVIDIA PTX files
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 without errors, 1 for faults in the PTX, 2 for a wrong call or an unreadable file."
)]
pub enum Command {
    /// Parse a module and print its tree as PTX
    Print(print::Args),
    /// Report every fault of every file
    Check(check::Args),
    /// Check the inline asm of CUDA C++ and Rust files
    CheckAsm(asm::Args),
    /// Show the tree of a module
    Ast(ast::Args),
    /// List the kernels, with what a launcher needs
    Info(info::Args),
    /// Show the syntax lines, sets, versions and targets of an instruction
    Syntax(syntax::Args),
    #[command(flatten)]
    Passes(passes::Command),
}

impl Command {
    pub fn run<I: Set>(self) -> Outcome {
        match self {
            Self::Print(args) => print::run::<I>(&args),
            Self::Check(args) => check::run::<I>(&args),
            Self::Ast(args) => ast::run::<I>(&args),
            Self::Info(args) => info::run::<I>(&args),
            Self::Syntax(args) => syntax::run::<I>(&args),
            Self::Passes(command) => command.run::<I>(),
            Self::CheckAsm(args) => asm::run::<I>(&args),
        }
    }
}
