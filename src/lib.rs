//! The `ptx-tools` command, for any instruction set. A vendor's whole tool is a `main` that calls [`run`].
//!
//! The jobs that need more dependencies than the library has are here too: [`diff`], [`unpack`] and [`export_isa`].

#![deny(missing_docs)]

mod commands;
mod demangle;
pub mod diff;
// Public only for ptx-driver.
#[doc(hidden)]
pub mod exec;
mod files;
mod report;
mod set;
mod tool;
pub mod unpack;

use std::process::ExitCode;

use ptx_instructions::InstructionSet;
use serde::Serialize;

pub use clap;
pub use ptx_instructions::export_isa;
pub use tool::Tool;

/// Runs the subcommand that the process's arguments name, on modules of the set `I`. [`Tool`] does the same under a
/// name of your own, and with further subcommands.
///
/// ```no_run,standalone_crate
/// fn main() -> std::process::ExitCode {
///     ptx_tools::run::<ptx_instructions::Instruction>()
/// }
/// ```
pub fn run<I: InstructionSet + Serialize + Send + Sync>() -> ExitCode {
    Tool::<I>::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")).run()
}
