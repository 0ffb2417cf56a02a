//! The subcommands.

use std::process::ExitCode;

use clap::Parser;

use super::{asm, ast, check, completions, fmt, info, passes, print, run, syntax};
use crate::report::status::Outcome;
use crate::set::Dialect;
use crate::{diff, exec, unpack};

/// Checks, runs, formats, compares, takes apart and inspects NVIDIA PTX
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 without errors, 1 for errors in the PTX, 2 for a wrong call or an unreadable file."
)]
pub enum Command {
    /// Parse a module and print its tree as PTX
    Print(print::Args),
    /// Report every error of every file
    Check(check::Args),
    /// Check the inline asm of CUDA C++, Rust and Python files
    CheckAsm(asm::Args),
    /// Run a kernel on the CPU, and find its races and other hazards
    Run(run::command::Args),
    /// Run a program that uses the CUDA driver, with its kernels on the CPU
    Exec(exec::Args),
    /// Lay files out anew, keeping every token and comment
    Fmt(fmt::Args),
    /// Show what differs between two modules, apart from layout and the names of registers and labels
    Diff(diff::command::Args),
    /// List or extract the PTX in a binary
    Unpack(unpack::command::Args),
    /// Show the tree of a module
    Ast(ast::Args),
    /// List the kernels with what a launcher needs, and the functions, variables and externs
    Info(info::Args),
    /// Show the syntax, versions and targets of an instruction, a directive or a special register
    Syntax(syntax::Args),
    #[command(flatten)]
    Passes(passes::Command),
    /// Write the completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// `whole` describes the command, for its completions.
    pub fn run(self, whole: clap::Command, dialect: Dialect) -> Outcome<ExitCode> {
        let Dialect { meanings, diagnose, json } = dialect;
        let outcome = match self {
            Self::Exec(args) => return exec::run(&args),
            Self::Print(args) => print::run(&args),
            Self::Check(args) => check::run(&args, diagnose),
            Self::Fmt(args) => fmt::run(&args),
            Self::Diff(args) => diff::command::run(&args),
            Self::Unpack(args) => unpack::command::run(&args),
            Self::Completions(args) => completions::run(&args, whole),
            Self::Ast(args) => ast::run(&args, json),
            Self::Info(args) => info::run(&args, meanings),
            Self::Run(args) => run::command::run(&args, meanings()),
            Self::Syntax(args) => syntax::run(&args),
            Self::Passes(command) => command.run(),
            Self::CheckAsm(args) => asm::run(&args),
        };
        outcome.map(|()| ExitCode::SUCCESS)
    }
}
