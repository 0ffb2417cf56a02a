//! The subcommand, and what it says of the whole module.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Feature, KernelFacts, Module, Requirements, Spanned};
use ptx_run::Meanings;
use serde::Serialize;

use super::kernel::Kernel;
use super::symbols::{Symbols, local_with_calls};
use crate::commands::function_name::Chooser;
use crate::files::input::Input;
use crate::report::options::target;
use crate::report::status::{Outcome, output, refuse};

#[derive(clap::Args)]
pub struct Args {
    /// Write JSON, instead of a summary for people
    #[arg(long)]
    json: bool,
    /// Write one line for each kernel
    #[arg(long, conflicts_with = "json")]
    brief: bool,
    /// The architecture to lay parameters out for [default: the module's target]
    #[arg(long, value_name = "sm_XX")]
    arch: Option<String>,
    /// Show only this kernel and what it reaches; the name may be demangled, or a pattern with * and ?
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
    /// The PTX file, or - for standard input
    file: PathBuf,
}

#[derive(Serialize)]
struct Info<'m> {
    version: Option<String>,
    target: Vec<&'m str>,
    address_size: Option<u32>,
    requires: Requires<'m>,
    kernels: Vec<Kernel<'m>>,
    #[serde(flatten)]
    symbols: Symbols,
}

#[derive(Serialize)]
struct Requires<'m> {
    version: Option<String>,
    version_cause: Option<Cause<'m>>,
    targets: Vec<&'m str>,
    target_cause: Option<Cause<'m>>,
}

#[derive(Serialize)]
struct Cause<'m> {
    feature: &'m str,
    line: usize,
}

pub fn run(args: &Args, meanings: fn() -> Meanings) -> Outcome {
    let arch = target(args.arch.as_deref())?;
    let input = Input::open(&args.file)?;
    let mut module = input.parse::<Erased>()?;
    // Another kernel may take the address that a call goes through, so this needs the whole module.
    let stacks = local_with_calls(&module);
    if !args.kernel.is_empty() {
        let names = Chooser::new(module.kernels()).choose(&args.kernel)?;
        let extracted = ptx_passes::extract_reachable(module, &names);
        module = extracted.map_err(|error| input.fail(&[error]))?.module;
    }
    let facts = match arch {
        None => module.kernel_facts(),
        Some(arch) => module.kernel_facts_for(arch.name()).map_err(refuse)?,
    };
    let requirements = module.requirements();
    let mut info = Info::new(&module, &input.text, &requirements, &facts, &stacks);
    if !args.brief {
        let obstacles = meanings().unsupported(&module);
        info.kernels.iter_mut().zip(&obstacles).for_each(|(kernel, own)| kernel.hinder(own));
    }
    output(|out| {
        if args.brief {
            writeln!(out, "{}", Kernel::COLUMNS)?;
            return info.kernels.iter().try_for_each(|kernel| kernel.write_row(out));
        }
        if !args.json {
            return info.write(out);
        }
        serde_json::to_writer(&mut *out, &info)?;
        writeln!(out)
    })
}

impl<'m> Info<'m> {
    fn new(
        module: &'m Module<Erased>,
        text: &str,
        requirements: &'m Requirements,
        facts: &'m [KernelFacts<'m, Erased>],
        stacks: &HashMap<String, u64>,
    ) -> Self {
        let cause = |feature: &'m Feature| {
            let line = 1 + text[..feature.span().range().start].matches('\n').count();
            Cause { feature: &feature.name, line }
        };
        let target = module.targets().flat_map(|directive| &directive.names);
        let symbols = Symbols::new(module, stacks);
        let bodies: HashMap<_, _> =
            symbols.functions.iter().map(|each| (&*each.name, each)).collect();
        let kernels =
            facts.iter().map(|facts| Kernel::new(facts, bodies[facts.kernel.name.as_str()]));
        Self {
            version: module.version().map(|version| version.to_string()),
            target: target.map(|name| name.as_str()).collect(),
            address_size: module.address_size(),
            requires: Requires {
                version: requirements.version().map(|version| version.to_string()),
                version_cause: requirements.version_cause().map(cause),
                targets: requirements.targets().map(|(name, _)| name).collect(),
                target_cause: requirements.target_cause().map(cause),
            },
            kernels: kernels.collect(),
            symbols,
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Requires { version, version_cause, targets, target_cause } = &self.requires;
        let because = |cause: &Option<Cause<'_>>| match cause {
            Some(Cause { feature, line }) => format!(", for {feature} on line {line}"),
            None => String::new(),
        };
        let own = self.version.as_deref().unwrap_or_default();
        writeln!(out, "PTX ISA {own} for {}", self.target.join(", "))?;
        if let Some(version) = version {
            writeln!(out, "needs ISA {version}{}", because(version_cause))?;
        }
        let targets = match targets.as_slice() {
            [] => "features that no one target has".to_owned(),
            [first, .., last] if targets.len() > 12 => {
                format!("one of {} targets from {first} to {last}", targets.len())
            }
            _ => targets.join(" or "),
        };
        writeln!(out, "needs {targets}{}", because(target_cause))?;
        self.kernels.iter().try_for_each(|kernel| kernel.write(out))?;
        self.symbols.write(out)
    }
}
