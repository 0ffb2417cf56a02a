//! What a launcher needs to know of a kernel.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use ptx_instructions::vendor::Erased;
use ptx_instructions::{Diagnostic, KernelFacts, Modifier, ParameterLayout};
use serde::Serialize;

use super::symbols::Function;
use crate::demangle::{demangle, with_plain_name};

#[derive(Serialize)]
pub struct Kernel<'m> {
    name: &'m str,
    params: Vec<Param<'m>>,
    param_bytes: u64,
    layout_depends_on_gpu: bool,
    static_shared: u64,
    dynamic_shared: bool,
    local_bytes: u64,
    local_with_calls: Option<u64>,
    #[serde(skip)]
    live_registers: usize,
    max_threads: Option<[u32; 3]>,
    required_threads: Option<[u32; 3]>,
    min_blocks_per_sm: Option<u32>,
    max_registers: Option<u32>,
    cluster_shape: Option<[u32; 3]>,
    max_cluster_rank: Option<u32>,
    explicit_cluster: bool,
    blocks_are_clusters: bool,
    instructions: &'m BTreeMap<String, u64>,
    /// What stands in the way of `run`, each reason once.
    cannot_run: BTreeSet<String>,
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

impl<'m> Kernel<'m> {
    /// The titles for [`Kernel::write_row`].
    pub const COLUMNS: &'static str =
        "instructions registers parameters     shared      local  kernel";

    pub fn new(facts: &'m KernelFacts<'m, Erased>, body: &Function) -> Self {
        Self {
            name: &facts.kernel.name,
            params: facts.params.iter().map(Param::new).collect(),
            param_bytes: facts.param_bytes,
            layout_depends_on_gpu: facts.layout_depends_on_gpu,
            static_shared: facts.static_shared,
            dynamic_shared: facts.dynamic_shared,
            local_bytes: body.local_bytes,
            local_with_calls: body.local_with_calls,
            live_registers: body.live_registers,
            max_threads: facts.bounds.max_threads,
            required_threads: facts.bounds.required_threads,
            min_blocks_per_sm: facts.bounds.min_blocks_per_sm,
            max_registers: facts.bounds.max_registers,
            cluster_shape: facts.bounds.cluster_shape,
            max_cluster_rank: facts.bounds.max_cluster_rank,
            explicit_cluster: facts.bounds.explicit_cluster,
            blocks_are_clusters: facts.bounds.blocks_are_clusters,
            instructions: &facts.instructions,
            cannot_run: BTreeSet::new(),
        }
    }

    pub fn hinder(&mut self, obstacles: &[Diagnostic]) {
        self.cannot_run.extend(obstacles.iter().map(|each| each.message().to_owned()));
    }

    /// A `+` marks a size that can be larger in a launch.
    pub fn write_row(&self, out: &mut impl Write) -> io::Result<()> {
        let size = |bytes: u64, is_open: bool| format!("{bytes}{}", if is_open { "+" } else { "" });
        let shared = size(self.static_shared, self.dynamic_shared);
        let local = size(
            self.local_with_calls.unwrap_or(self.local_bytes),
            self.local_with_calls.is_none(),
        );
        let (instructions, name) = (self.instructions.values().sum::<u64>(), demangle(self.name));
        write!(out, "{instructions:>12} {:>9} {:>10}", self.live_registers, self.param_bytes)?;
        writeln!(out, " {shared:>10} {local:>10}  {}", name.as_deref().unwrap_or(self.name))
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\nkernel {}", with_plain_name(self.name))?;
        writeln!(out, "  parameters: {} bytes", self.param_bytes)?;
        if !self.params.is_empty() {
            writeln!(out, "    offset  size  align  type       name")?;
        }
        for Param { name, ty, offset, size, align } in &self.params {
            writeln!(out, "    {offset:>6} {size:>5} {align:>6}  {ty:<10} {name}")?;
        }
        if self.layout_depends_on_gpu {
            let note =
                "these offsets depend on the GPU that compiles the module; --arch chooses one";
            writeln!(out, "    {note}")?;
        }
        let dynamic = if self.dynamic_shared { ", and dynamic" } else { "" };
        writeln!(out, "  shared memory: {} bytes static{dynamic}", self.static_shared)?;
        let calls = match self.local_with_calls {
            None => ", and that of alloca, recursion or extern functions".to_owned(),
            Some(bytes) if bytes > self.local_bytes => {
                format!(", and {bytes} with its deepest calls")
            }
            Some(_) => String::new(),
        };
        writeln!(out, "  local memory: {} bytes{calls}", self.local_bytes)?;
        writeln!(out, "  live registers, at most: {}", self.live_registers)?;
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
        let can_run = if self.cannot_run.is_empty() { "yes" } else { "not all of it" };
        writeln!(out, "  runs on the CPU: {can_run}")?;
        self.cannot_run.iter().try_for_each(|reason| writeln!(out, "    {reason}"))?;

        let mut mix: Vec<_> = self.instructions.iter().collect();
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
    fn new(layout: &'m ParameterLayout) -> Self {
        let ParameterLayout { ref parameter, offset, size, align, .. } = *layout;
        let vector = parameter.storage.vector.map_or("", |vector| vector.word());
        let length =
            parameter.dimension.map(|dimension| format!("[{}]", dimension.length().unwrap_or(0)));
        let ty = format!("{vector}{}{}", parameter.storage.ty.word(), length.unwrap_or_default());
        Self { name: parameter.name.as_deref().unwrap_or("_"), ty, offset, size, align }
    }
}
