//! `ptx-tools print`.

use std::path::PathBuf;

use ptx_instructions::Unparse;
use ptx_instructions::vendor::Erased;

use crate::files::input::Input;
use crate::files::output::Destination;
use crate::report::status::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The PTX file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: &Args) -> Outcome {
    // The source is freed before the output is made.
    let module = Input::open(&args.file)?.parse::<Erased>()?;
    args.destination.write(module.to_text())
}
