//! The subcommands over `ptx-passes`: `extract`, `link`, `strip` and `retarget`. `cfg` has a file of its own.

use std::path::PathBuf;

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Diagnostic, Target, Unparse};
use ptx_passes::{HostVariables, IsaVersion};

use super::cfg;
use super::function_name::Chooser;
use crate::files::input::Input;
use crate::files::output::Destination;
use crate::files::walk;
use crate::report::diagnostic::Report;
use crate::report::options::target;
use crate::report::status::{Outcome, refuse, tell};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Draw the control flow of each function, for Graphviz
    Cfg(cfg::Args),
    /// Keep some kernels, with all that they reach
    Extract(ExtractArgs),
    /// Make one module of several
    Link(LinkArgs),
    /// Remove debug information, and on request what is unused
    Strip(StripArgs),
    /// Change the ISA version or the target, if the module allows it
    Retarget(RetargetArgs),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Cfg(args) => cfg::run(&args),
            Self::Extract(args) => extract(&args),
            Self::Link(args) => link(&args),
            Self::Strip(args) => strip(&args),
            Self::Retarget(args) => retarget(&args),
        }
    }
}

#[derive(clap::Args)]
pub struct ExtractArgs {
    /// A kernel to keep, by its mangled or its demangled name, or a pattern with * and ?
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

fn extract(args: &ExtractArgs) -> Outcome {
    let (file, more) = args.rest.split_last().expect("the argument is required");
    let input = Input::open(file)?;
    let module = input.parse::<Erased>()?;
    let wanted =
        args.kernel.iter().cloned().chain(more.iter().map(|name| name.display().to_string()));
    let kernels = Chooser::new(module.kernels()).choose(&wanted.collect::<Vec<_>>())?;
    let variables = if args.drop_variables { HostVariables::Drop } else { HostVariables::Keep };
    let extracted = ptx_passes::extract_with(module, &kernels, variables)
        .map_err(|error| input.fail(&[error]))?;
    input.tell(&extracted.warnings);
    args.destination.write(extracted.module.to_text())
}

#[derive(clap::Args)]
pub struct LinkArgs {
    /// PTX files, or directories to search for .ptx files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

fn link(args: &LinkArgs) -> Outcome {
    let files = walk::files(&args.files, &["ptx"])?;
    let inputs = files.iter().map(|file| Input::open(file)).collect::<Outcome<Vec<_>>>()?;
    let modules = inputs.iter().map(Input::parse::<Erased>).collect::<Outcome<Vec<_>>>()?;
    let linked = ptx_passes::link(modules).map_err(|fault| {
        let (input, error) = fault.error;
        let Some(input) = inputs.get(input) else { return refuse(error.message()) };
        let failure = input.fail(&[error]);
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

#[derive(clap::Args)]
pub struct StripArgs {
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

fn strip(args: &StripArgs) -> Outcome {
    let mut module = Input::open(&args.file)?.parse::<Erased>()?;
    ptx_passes::strip_debug(&mut module);
    if args.unused {
        let variables = if args.drop_variables { HostVariables::Drop } else { HostVariables::Keep };
        ptx_passes::strip_unused_with(&mut module, variables);
    }
    args.destination.write(module.to_text())
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("header").args(["isa", "arch"]).required(true).multiple(true))]
pub struct RetargetArgs {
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

fn retarget(args: &RetargetArgs) -> Outcome {
    let (isa, arch) = (args.isa.unwrap_or_default(), target(args.arch.as_deref())?);
    let input = Input::open(&args.file)?;
    let text = ptx_passes::retarget::<Erased>(&input.text, isa, arch.as_ref().map(Target::name));
    let text = text.map_err(|errors| input.fail(&errors))?;
    args.destination.write(input.encode(&text))
}
