//! The `ptx-tools` command, for any instruction set. A vendor's whole tool is a `main` that calls [`run`].
//!
//! The jobs that need more dependencies than the library has are here too: [`diff`], [`unpack`] and [`export_isa`].

#![deny(missing_docs)]

mod asm;
mod ast;
mod batch;
mod check;
mod choose;
mod command;
mod completions;
mod demangle;
mod diagnose;
pub mod diff;
mod encoding;
mod fmt;
mod info;
mod input;
mod open;
mod outcome;
mod outline;
mod output;
mod parallel;
mod passes;
mod print;
mod registers;
mod report;
mod set;
mod syntax;
mod terminal;
pub mod unpack;
mod walk;

use std::process::ExitCode;

use ptx_instructions::InstructionSet;
use serde::Serialize;

pub use ptx_instructions::export_isa;

/// Runs the subcommand that the process's arguments name, on modules of the set `I`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     ptx_tools::run::<ptx_instructions::Instruction>()
/// }
/// ```
pub fn run<I: InstructionSet + Serialize>() -> ExitCode {
    let outcome = command::Command::from_arguments().and_then(command::Command::run::<I>);
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}
