//! The `ptx-tools` command.

mod ast;
mod check;
mod info;
mod input;
mod open;
mod outcome;
mod outline;
mod parallel;
mod print;
mod report;
mod syntax;

use std::process::ExitCode;

use clap::Parser;

/// Checks, prints and inspects NVIDIA PTX files
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 without errors, 1 for faults in the PTX, 2 for a wrong call or an unreadable file."
)]
enum Command {
    /// Parse a module and print its tree as PTX
    Print(print::Args),
    /// Report every fault of every file
    Check(check::Args),
    /// Show the tree of a module
    Ast(ast::Args),
    /// List the kernels, with what a launcher needs
    Info(info::Args),
    /// Show the syntax lines, sets, versions and targets of an instruction
    Syntax(syntax::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Print(args) => print::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Ast(args) => ast::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Syntax(args) => syntax::run(&args),
    };
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}
