//! `ptx-tools info`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use ptx_instructions::{
    Feature, KernelFacts, Modifier, Module, ParameterLayout, Requirements, Spanned,
};
use serde::Serialize;

use crate::input::Input;
use crate::outcome::{Failure, Outcome, output, tell};
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// Write JSON, instead of a summary for people
    #[arg(long)]
    json: bool,
    /// The architecture to lay parameters out for [default: the module's target]
    #[arg(long, value_name = "sm_XX")]
    arch: Option<String>,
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

#[derive(Serialize)]
struct Kernel<'m> {
    name: &'m str,
    params: Vec<Param<'m>>,
    param_bytes: u64,
    static_shared: u64,
    dynamic_shared: bool,
    max_threads: Option<[u32; 3]>,
    required_threads: Option<[u32; 3]>,
    min_blocks_per_sm: Option<u32>,
    max_registers: Option<u32>,
    cluster_shape: Option<[u32; 3]>,
    max_cluster_rank: Option<u32>,
    explicit_cluster: bool,
    blocks_are_clusters: bool,
    instructions: &'m BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct Param<'m> {
    name: &'m str,
    #[serde(rename = "type")]
    ty: String,
    offset: u64,
    size: u64,
    align: u32,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let input = Input::open(&args.file)?;
    let module = input.parse::<I>()?;
    let facts = match &args.arch {
        None => module.kernel_facts(),
        Some(arch) => module.kernel_facts_for(arch).map_err(|error| {
            tell(&format!("error: --arch: {error}\n"));
            Failure::Call
        })?,
    };
    let requirements = module.requirements();
    let info = Info::new(&module, &input.text, &requirements, &facts);
    output(|out| match args.json {
        true => serde_json::to_writer(&mut *out, &info)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
        false => info.write(out),
    })
}

impl<'m> Info<'m> {
    fn new<I: Set>(
        module: &'m Module<I>,
        text: &str,
        requirements: &'m Requirements,
        facts: &'m [KernelFacts<'m, I>],
    ) -> Self {
        let cause = |feature: &'m Feature| {
            let line = 1 + text[..feature.span().range().start].matches('\n').count();
            Cause { feature: &feature.name, line }
        };
        Self {
            version: module.version().map(|version| version.to_string()),
            target: module
                .targets()
                .flat_map(|directive| &directive.names)
                .map(|name| name.as_str())
                .collect(),
            address_size: module.address_size(),
            requires: Requires {
                version: requirements.version().map(|version| version.to_string()),
                version_cause: requirements.version_cause().map(cause),
                targets: requirements.targets().map(|(name, _)| name).collect(),
                target_cause: requirements.target_cause().map(cause),
            },
            kernels: facts.iter().map(Kernel::new).collect(),
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Requires { version, version_cause, targets, target_cause } = &self.requires;
        let because = |cause: &Option<Cause<'_>>| {
            cause
                .as_ref()
                .map(|cause| format!(", for {} on line {}", cause.feature, cause.line))
                .unwrap_or_default()
        };
        writeln!(
            out,
            "PTX ISA {} for {}",
            self.version.as_deref().unwrap_or_default(),
            self.target.join(", ")
        )?;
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
        self.kernels.iter().try_for_each(|kernel| kernel.write(out))
    }
}

impl<'m> Kernel<'m> {
    fn new<I: Set>(facts: &'m KernelFacts<'m, I>) -> Self {
        Self {
            name: &facts.kernel.name,
            params: facts.params.iter().map(Param::new).collect(),
            param_bytes: facts.param_bytes,
            static_shared: facts.static_shared,
            dynamic_shared: facts.dynamic_shared,
            max_threads: facts.bounds.max_threads,
            required_threads: facts.bounds.required_threads,
            min_blocks_per_sm: facts.bounds.min_blocks_per_sm,
            max_registers: facts.bounds.max_registers,
            cluster_shape: facts.bounds.cluster_shape,
            max_cluster_rank: facts.bounds.max_cluster_rank,
            explicit_cluster: facts.bounds.explicit_cluster,
            blocks_are_clusters: facts.bounds.blocks_are_clusters,
            instructions: &facts.instructions,
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\nkernel {}\n  parameters: {} bytes", self.name, self.param_bytes)?;
        if !self.params.is_empty() {
            writeln!(out, "    offset  size  align  type       name")?;
        }
        for Param { name, ty, offset, size, align } in &self.params {
            writeln!(out, "    {offset:>6} {size:>5} {align:>6}  {ty:<10} {name}")?;
        }
        let dynamic = if self.dynamic_shared { ", and dynamic" } else { "" };
        writeln!(out, "  shared memory: {} bytes static{dynamic}", self.static_shared)?;

        let shape = |shape: Option<[u32; 3]>| shape.map(|[x, y, z]| format!("{x} x {y} x {z}"));
        let number = |number: Option<u32>| number.map(|number| number.to_string());
        let flag = |flag: bool| flag.then(|| "yes".to_owned());
        let bounds = [
            ("threads, at most", shape(self.max_threads)),
            ("threads, exactly", shape(self.required_threads)),
            ("blocks on an SM, at least", number(self.min_blocks_per_sm)),
            ("registers, at most", number(self.max_registers)),
            ("cluster shape", shape(self.cluster_shape)),
            ("blocks in a cluster, at most", number(self.max_cluster_rank)),
            ("explicit cluster", flag(self.explicit_cluster)),
            ("blocks are clusters", flag(self.blocks_are_clusters)),
        ];
        for (label, value) in bounds {
            if let Some(value) = value {
                writeln!(out, "  {label}: {value}")?;
            }
        }

        let mut mix = Vec::from_iter(self.instructions);
        mix.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        writeln!(out, "  instructions: {}", self.instructions.values().sum::<u64>())?;
        for row in mix.chunks(6) {
            let row: Vec<String> =
                row.iter().map(|(name, count)| format!("{count} {name}")).collect();
            writeln!(out, "    {}", row.join(", "))?;
        }
        Ok(())
    }
}

impl<'m> Param<'m> {
    fn new(
        &ParameterLayout { ref parameter, offset, size, align, .. }: &'m ParameterLayout,
    ) -> Self {
        let vector = parameter.storage.vector.map_or("", |vector| vector.word());
        let length =
            parameter.dimension.map(|dimension| format!("[{}]", dimension.length().unwrap_or(0)));
        let ty = format!("{vector}{}{}", parameter.storage.ty.word(), length.unwrap_or_default());
        Self { name: parameter.name.as_deref().unwrap_or("_"), ty, offset, size, align }
    }
}
