//! The `ptx-tools` command, for any instruction set. A vendor's whole tool is a `main` that calls [`run`].

#![deny(missing_docs)]

mod asm;
mod ast;
mod batch;
mod check;
mod choose;
mod command;
mod demangle;
mod diagnose;
mod info;
mod input;
mod open;
mod outcome;
mod outline;
mod output;
mod parallel;
mod passes;
mod print;
mod report;
mod set;
mod syntax;
mod walk;

use std::process::ExitCode;

use clap::Parser;
use ptx_instructions::InstructionSet;
use serde::Serialize;

/// Runs the subcommand that the process's arguments name, on modules of the set `I`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     ptx_tools::run::<ptx_instructions::Instruction>()
/// }
/// ```
pub fn run<I: InstructionSet + Serialize>() -> ExitCode {
    let outcome = command::Command::parse().run::<I>();
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}
