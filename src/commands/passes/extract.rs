//! `ptx-tools extract`.

use std::path::PathBuf;

use ptx_instructions::Unparse;
use ptx_passes::HostVariables;

use crate::commands::function_name::Chooser;
use crate::files::input::Input;
use crate::files::output::Destination;
use crate::report::status::Outcome;
use crate::set::Set;

#[derive(clap::Args)]
#[command(override_usage = "ptx-tools extract [OPTIONS] --kernel <NAME>... <FILE>")]
pub struct Args {
    /// A kernel to keep, by its mangled or its demangled name
    #[arg(long, required = true, value_name = "NAME")]
    kernel: Vec<String>,
    /// Remove the .global and .const variables that they do not reach, although the host could ask for them by name
    #[arg(long)]
    drop_variables: bool,
    /// More kernels, and last the PTX file, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    rest: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let (file, more) = args.rest.split_last().expect("the argument is required");
    let input = Input::open(file)?;
    let module = input.parse::<I>()?;
    let wanted =
        args.kernel.iter().cloned().chain(more.iter().map(|name| name.display().to_string()));
    let chooser = Chooser::new(module.kernels());
    let kernels =
        wanted.map(|name| chooser.choose(&name).map(str::to_owned)).collect::<Outcome<Vec<_>>>()?;
    let variables = if args.drop_variables { HostVariables::Drop } else { HostVariables::Keep };
    let extracted = ptx_passes::extract_with(module, &kernels, variables)
        .map_err(|error| input.fail::<I>(&[error]))?;
    input.tell::<I>(&extracted.warnings);
    args.destination.write(extracted.module.to_text())
}
