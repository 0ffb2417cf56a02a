//! The facts about each kernel of a module.

use std::collections::BTreeMap;

use super::parameters::{ParameterLayout, moves_on_any, parameters};
use super::shared_memory::SharedUsers;
use crate::declaration::Node;
use crate::diagnostic::Diagnostic;
use crate::isa::architecture::{Arch, KNOWN};
use crate::isa::target::Target;
use crate::matcher::{Form, FormCache};
use crate::query::InstructionSet;
use crate::resolve::Resolution;
use crate::tree::{DirectiveKind, Function, Module, Name, Statement};

/// The facts about one kernel. [`Module::kernel_facts`] gives them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelFacts<'m, I> {
    /// The kernel.
    pub kernel: &'m Function<I>,
    /// The parameters that a launch passes, in order. A `.hidden` one takes room, but is not listed.
    pub params: Vec<ParameterLayout>,
    /// The size of the parameter buffer.
    pub param_bytes: u64,
    /// Whether some offset is another on a GPU that can also compile the module's text. A buffer in this layout is
    /// then right only for the architecture that it was laid out for.
    pub layout_depends_on_gpu: bool,
    /// The bytes of static shared memory, with padding: the kernel's own variables, those of the functions
    /// that it can reach, and those of module scope that any of them names.
    pub static_shared: u64,
    /// Whether it can reach an `.extern .shared` array without a size, which the launch gives.
    pub dynamic_shared: bool,
    /// What its directives say about a launch.
    pub bounds: LaunchBounds,
    /// How often each instruction, such as `ld` or `mul.lo`, stands in the kernel's own body.
    pub instructions: BTreeMap<String, u64>,
}

/// A kernel's launch bounds and cluster shape. A dimension that is not written is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LaunchBounds {
    /// `.maxntid`. Only the product limits a launch.
    pub max_threads: Option<[u32; 3]>,
    /// `.reqntid`.
    pub required_threads: Option<[u32; 3]>,
    /// `.minnctapersm`.
    pub min_blocks_per_sm: Option<u32>,
    /// `.maxnreg`.
    pub max_registers: Option<u32>,
    /// `.reqnctapercluster`.
    pub cluster_shape: Option<[u32; 3]>,
    /// `.maxclusterrank`.
    pub max_cluster_rank: Option<u32>,
    /// `.explicitcluster`: the launch must give a cluster shape.
    pub explicit_cluster: bool,
    /// `.blocksareclusters`: the grid counts clusters, and not blocks.
    pub blocks_are_clusters: bool,
}

impl<I: InstructionSet> Module<I> {
    /// The facts about each kernel that has a body, when it is compiled for the module's own target.
    ///
    /// ```
    /// let text = ".version 8.0 .target sm_80 .entry k(.param .u8 a, .param .u64 b) .reqntid 128 { ret; }";
    /// let module = ptx_instructions::parse(text)?;
    /// let facts = &module.kernel_facts()[0];
    /// assert_eq!((facts.params[1].offset, facts.params[1].size), (8, 8));
    /// assert_eq!(facts.bounds.required_threads, Some([128, 1, 1]));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    pub fn kernel_facts(&self) -> Vec<KernelFacts<'_, I>> {
        let names = self.targets().flat_map(|directive| directive.architectures());
        // A module may be for an architecture that is newer than this release.
        let number = |name: &Name| match Target::of::<I>(name) {
            Ok(known) => Some(known.number()),
            Err(_) => Arch::parse(name).map(|arch| arch.number),
        };
        self.facts(names.filter_map(number).last().unwrap_or(0))
    }

    /// The same when it is compiled for this architecture, such as `sm_90`. That moves only the parameters
    /// that are aligned to more than 16 bytes, and those after them.
    ///
    /// # Errors
    /// The name is not that of an architecture, or of a target of the set `I`.
    pub fn kernel_facts_for(&self, arch: &str) -> Result<Vec<KernelFacts<'_, I>>, Diagnostic> {
        Ok(self.facts(Target::of::<I>(arch)?.number()))
    }

    /// The number of each known architecture that ptxas compiles the module for. An unknown target may be any.
    fn compiled_for(&self) -> Vec<u32> {
        let names = self.targets().flat_map(|directive| directive.architectures());
        let target = names.filter_map(|name| Target::of::<I>(name).ok()).last();
        let known = KNOWN.iter().filter_map(|(name, _)| Target::named(name, &[]));
        known
            .filter(|gpu| target.as_ref().is_none_or(|target| gpu.runs(target)))
            .map(|gpu| gpu.number())
            .collect()
    }

    fn facts(&self, sm: u32) -> Vec<KernelFacts<'_, I>> {
        let resolution = self.resolve();
        let kernels: Vec<_> = self.kernels().map(|kernel| &kernel.name).collect();
        let shared = SharedUsers::new(&resolution).shared_memory(&kernels);
        let (mut names, gpus) = (FormCache::default(), self.compiled_for());
        let facts = self.kernels().zip(shared).map(|(kernel, (static_shared, dynamic_shared))| {
            let mut params = parameters(kernel, &resolution, sm);
            let param_bytes = params.last().map_or(0, |last| last.offset.saturating_add(last.size));
            let layout_depends_on_gpu = moves_on_any(&params, &gpus);
            params.retain(|layout| !layout.parameter.hidden);

            let (bounds, instructions) = (bounds(kernel), mix(kernel, &resolution, &mut names));
            KernelFacts {
                kernel,
                params,
                param_bytes,
                layout_depends_on_gpu,
                static_shared,
                dynamic_shared,
                bounds,
                instructions,
            }
        });
        facts.collect()
    }
}

/// Of a directive that is repeated, the last counts.
fn bounds<I>(kernel: &Function<I>) -> LaunchBounds {
    let shape = |sizes: &[u32]| Some([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)));
    let mut bounds = LaunchBounds::default();
    for directive in &kernel.directives {
        match &directive.kind {
            DirectiveKind::MaxNTid(sizes) => bounds.max_threads = shape(sizes),
            DirectiveKind::ReqNTid(sizes) => bounds.required_threads = shape(sizes),
            DirectiveKind::MinNCtaPerSm(blocks) => bounds.min_blocks_per_sm = Some(*blocks),
            DirectiveKind::MaxNReg(registers) => bounds.max_registers = Some(*registers),
            DirectiveKind::ReqNCtaPerCluster(sizes) => bounds.cluster_shape = shape(sizes),
            DirectiveKind::MaxClusterRank(rank) => bounds.max_cluster_rank = Some(*rank),
            DirectiveKind::ExplicitCluster => bounds.explicit_cluster = true,
            DirectiveKind::BlocksAreClusters => bounds.blocks_are_clusters = true,
            _ => {}
        }
    }
    bounds
}

fn mix<I: InstructionSet>(
    kernel: &Function<I>,
    resolution: &Resolution<'_, I>,
    names: &mut FormCache<String>,
) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for (statement, _) in resolution.statements(kernel) {
        let Statement::Instruction(guarded) = statement else { continue };
        let name = match guarded.instruction.__node() {
            Node::Declared(node) => match names.forms(node, Form::name).first() {
                Some((_, name)) => name,
                None => node.declaration().name,
            },
            Node::Unknown(unknown) => unknown.head().split(['.', ' ']).next().unwrap_or_default(),
        };
        match counts.get_mut(name) {
            Some(count) => *count += 1,
            None => _ = counts.insert(name.to_owned(), 1),
        }
    }
    counts
}
