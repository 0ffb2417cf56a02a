//! The command under a vendor's name, with the vendor's subcommands.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches};
use ptx_instructions::{Diagnostic, InstructionSet, Module, Unparse};
use ptx_run::Meanings;
use serde::Serialize;

use crate::commands::dispatch::Command;
use crate::files::input::Input;
use crate::files::output::Destination;
use crate::report::status::{Failure, Outcome, refuse, tell};
use crate::set::Dialect;

type Handler = Box<dyn FnOnce(&ArgMatches) -> ExitCode>;

/// The whole command for the set `I`.
///
/// ```no_run,standalone_crate
/// use ptx_instructions::{Instruction, Module};
///
/// fn main() -> std::process::ExitCode {
///     ptx_tools::Tool::<Instruction>::new("acme-tools", env!("CARGO_PKG_VERSION"))
///         .pass("no-kernels", "Remove every kernel", |mut module| {
///             module.items.retain(|item| !matches!(item, ptx_instructions::Item::Function(f) if f.is_kernel()));
///             Ok::<Module<Instruction>, _>(module)
///         })
///         .run()
/// }
/// ```
#[must_use]
pub struct Tool<I> {
    command: clap::Command,
    own: Vec<(String, Handler)>,
    meanings: fn() -> Meanings,
    set: PhantomData<I>,
}

#[derive(Args)]
struct PassArgs {
    /// The PTX file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

impl<I: InstructionSet + Serialize + Send + Sync> Tool<I> {
    /// The standard subcommands, with this name and version in the help, in `--version` and in completions.
    pub fn new(name: &'static str, version: &'static str) -> Self {
        let usage = format!("{name} extract [OPTIONS] --kernel <NAME>... <FILE>");
        let command =
            Command::command().mut_subcommand("extract", |extract| extract.override_usage(usage));
        Self {
            command: command.name(name).version(version),
            own: Vec::new(),
            meanings: Meanings::new,
            set: PhantomData,
        }
    }

    /// Gives `run` and `info` what the set's own instructions compute. Without it, a run stops at the first of them.
    pub fn meanings(self, meanings: fn() -> Meanings) -> Self {
        Self { meanings, ..self }
    }

    /// Adds `NAME FILE [-o OUT]`, which checks a module and prints what `pass` makes of it. The result may be in
    /// another set. It is checked too. An error is shown at its place in the file, and has the status 1.
    ///
    /// # Panics
    /// There is a subcommand of this name already.
    pub fn pass<J: InstructionSet>(
        self,
        name: &'static str,
        about: &'static str,
        pass: impl FnOnce(Module<I>) -> Result<Module<J>, Diagnostic> + 'static,
    ) -> Self {
        let command = PassArgs::augment_args(clap::Command::new(name)).about(about);
        self.subcommand(command, move |matches| {
            status(PassArgs::from_arg_matches(matches).map_err(refuse).and_then(|args| {
                let input = Input::open(&args.file)?;
                let result = pass(input.checked::<I>()?).map_err(|error| input.fail(&[error]))?;
                let errors: Vec<_> =
                    result.check().into_iter().filter(Diagnostic::is_error).collect();
                if !errors.is_empty() {
                    tell(&format!("error: the result of `{name}` has errors\n"));
                    return Err(input.fail(&errors));
                }
                args.destination.write(result.to_text())
            }))
        })
    }

    /// Adds a subcommand with any arguments. [`clap`] is re-exported for it.
    ///
    /// # Panics
    /// There is a subcommand of this name already.
    pub fn subcommand(
        mut self,
        command: clap::Command,
        run: impl FnOnce(&ArgMatches) -> ExitCode + 'static,
    ) -> Self {
        let name = command.get_name().to_owned();
        assert!(
            self.command.find_subcommand(&name).is_none(),
            "there is a subcommand `{name}` already"
        );
        self.command = self.command.subcommand(command);
        self.own.push((name, Box::new(run)));
        self
    }

    /// Runs the subcommand that the process's arguments name. A request for help ends the process.
    ///
    /// # Panics
    /// A tool for another set has run in this process.
    pub fn run(self) -> ExitCode {
        let dialect = Dialect::choose::<I>(self.meanings);
        let matches = match self.command.clone().try_get_matches() {
            Ok(matches) => matches,
            Err(error) => return status(Err(wrong_call(&error))),
        };
        for (name, run) in self.own {
            if let Some(own) = matches.subcommand_matches(&name) {
                return run(own);
            }
        }
        let call = Command::from_arg_matches(&matches).map_err(refuse);
        call.and_then(|call| call.run(self.command, dialect))
            .unwrap_or_else(|failure| status(Err(failure)))
    }
}

impl<I> fmt::Debug for Tool<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.command.get_name()).finish_non_exhaustive()
    }
}

fn status(outcome: Outcome) -> ExitCode {
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}

fn wrong_call(error: &clap::Error) -> Failure {
    // clap quotes an argument as it is, and a pattern may have put any file's name there.
    let mut arguments = std::env::args_os();
    if !error.use_stderr()
        || !arguments.any(|each| each.to_string_lossy().contains(char::is_control))
    {
        error.exit();
    }
    tell(&error.render().to_string());
    Failure::Call
}
