//! `ptx-tools strip`.

use std::path::PathBuf;

use ptx_instructions::Unparse;
use ptx_passes::HostVariables;

use crate::files::input::Input;
use crate::files::output::Destination;
use crate::report::status::Outcome;
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// Also remove the private functions, variables and registers that nothing reaches
    #[arg(long)]
    unused: bool,
    /// With --unused, also remove such .global and .const variables, although the host could ask for them by name
    #[arg(long, requires = "unused")]
    drop_variables: bool,
    /// The PTX file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let mut module = Input::open(&args.file)?.parse::<I>()?;
    ptx_passes::strip_debug(&mut module);
    if args.unused {
        let variables = if args.drop_variables { HostVariables::Drop } else { HostVariables::Keep };
        ptx_passes::strip_unused_with(&mut module, variables);
    }
    args.destination.write(module.to_text())
}
