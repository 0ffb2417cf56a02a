//! `ptx-tools link`.

use std::path::PathBuf;

use ptx_instructions::{Diagnostic, Unparse};

use crate::files::input::Input;
use crate::files::output::Destination;
use crate::files::walk;
use crate::report::diagnostic::Report;
use crate::report::status::{Outcome, refuse, tell};
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// PTX files, or directories to search for .ptx files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let files = walk::files(&args.files, &["ptx"])?;
    let inputs = files.iter().map(|file| Input::open(file)).collect::<Outcome<Vec<_>>>()?;
    let modules = inputs.iter().map(Input::parse::<I>).collect::<Outcome<Vec<_>>>()?;
    let linked = ptx_passes::link(modules).map_err(|fault| {
        let (input, error) = fault.error;
        let Some(input) = inputs.get(input) else { return refuse(error.message()) };
        let failure = input.fail::<I>(&[error]);
        if let Some((input, other)) = fault.other {
            let mut other = [other];
            Diagnostic::locate(&mut other, &inputs[input].text);
            tell(&Report::of(&other[0], &inputs[input]).drawn());
        }
        failure
    })?;
    for warning in &linked.warnings {
        tell(&format!("warning[{}]: {warning}\n", warning.code()));
    }
    args.destination.write(linked.module.to_text())
}
