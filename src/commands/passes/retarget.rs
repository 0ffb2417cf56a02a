//! `ptx-tools retarget`.

use std::path::PathBuf;

use ptx_instructions::{Diagnostic, Target};
use ptx_passes::IsaVersion;

use crate::files::input::Input;
use crate::files::output::Destination;
use crate::report::options::target;
use crate::report::status::Outcome;
use crate::set::Set;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("header").args(["isa", "arch"]).required(true).multiple(true))]
pub struct Args {
    /// The new ISA version, or the lowest that serves
    #[arg(long, value_name = "X.Y|lowest", value_parser = isa)]
    isa: Option<IsaVersion>,
    /// The new architecture
    #[arg(long, value_name = "sm_XX")]
    arch: Option<String>,
    /// The PTX file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

fn isa(text: &str) -> Result<IsaVersion, Diagnostic> {
    if text == "lowest" { Ok(IsaVersion::Lowest) } else { text.parse().map(IsaVersion::Exactly) }
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let (isa, arch) = (args.isa.unwrap_or_default(), target::<I>(args.arch.as_deref())?);
    let input = Input::open(&args.file)?;
    let text = ptx_passes::retarget::<I>(&input.text, isa, arch.as_ref().map(Target::name));
    let text = text.map_err(|errors| input.fail::<I>(&errors))?;
    args.destination.write(input.encode(&text))
}
