//! The `ptx-tools` command, for any instruction set. A vendor's whole tool is a `main` that calls [`run`].
//!
//! The jobs that need more dependencies than the library has are here too: [`diff`], [`unpack`] and [`export_isa`].

#![deny(missing_docs)]

mod commands;
mod demangle;
pub mod diff;
mod files;
mod report;
mod set;
pub mod unpack;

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
    let outcome = commands::dispatch::Command::from_arguments()
        .and_then(commands::dispatch::Command::run::<I>);
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}
