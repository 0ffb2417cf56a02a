//! Changing the version and the target of a module.

use ptx_core::tree::TargetDirective;
use ptx_core::{
    Access, Code, Diagnostic, Edits, Guarded, InstructionSet, Item, Linkage, Module, Name, Space,
    Span, Spanned, Statement, Symbol, Target, TargetOption, Version, parse_as,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Dominators, Graph, Loops, RegisterId, Registers};

/// The ISA version that [`retarget`] gives a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IsaVersion {
    /// The one that it has.
    #[default]
    Same,
    /// This one.
    Exactly(Version),
    /// The lowest that has the target and all that the module uses, and under which it does the same.
    Lowest,
}

/// The text of a module under another `.version` and `.target`, with every other byte as it was.
///
/// ```
/// use ptx_instructions::Instruction;
/// use ptx_passes::{IsaVersion, retarget};
///
/// let text = ".version 9.0 .target sm_90 // mine\n.entry k() { cp.async.wait_all; }";
/// let lowered = retarget::<Instruction>(text, IsaVersion::Lowest, Some("sm_80")).unwrap();
/// assert!(lowered.starts_with(".version 7.0 .target sm_80 // mine"));
/// assert_eq!(retarget::<Instruction>(text, IsaVersion::Same, Some("sm_75")).unwrap_err()[0].line(), Some(2));
/// ```
///
/// # Errors
/// The text does not parse, or the set has no such target. Or these are all the errors that the check finds under the
/// new header, and all the places that would [do something else](ptx_core::Resolution::changes_under). They have their
/// places in `source`.
pub fn retarget<I: InstructionSet>(
    source: &str,
    isa: IsaVersion,
    arch: Option<&str>,
) -> Result<String, Vec<Diagnostic>> {
    let one = |error: Diagnostic| vec![error];
    let mut module = parse_as::<I>(source).map_err(one)?;
    let target = arch.map(Target::of::<I>).transpose().map_err(one)?;
    let arch = arch.map(Name::new).transpose().map_err(one)?;
    let version = match isa {
        IsaVersion::Same => None,
        IsaVersion::Exactly(version) => Some(version),
        IsaVersion::Lowest => {
            let own = architectures(&module).max_by_key(|name| rank::<I>(name));
            let own = own.and_then(|name| Target::of::<I>(name).ok());
            target.as_ref().or(own.as_ref()).and_then(|target| lowest(&module, target))
        }
    };

    let mut edits = Edits::new(source);
    for item in &module.items {
        if let (Item::Version(directive), Some(version)) = (item, version) {
            let written = directive.span.range();
            let number =
                source[written.clone()].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            edits.replace(&Span::new(written.start + number.len()..written.end), version);
        }
    }
    if let Some(arch) = &arch {
        architectures(&module).for_each(|old| _ = edits.replace(old, arch));
    }
    let mut changes = module.resolve().changes_under(version, target.as_ref());
    if changes.is_empty() {
        changes.extend(target.and_then(|target| lost_under(&module, &target)));
    }
    let mut errors = errors_under(&mut module, version, arch.as_ref());
    errors.extend(changes);
    errors.sort_by_key(|error| error.span().range().start);
    Diagnostic::locate(&mut errors, source);
    if errors.is_empty() { edits.apply().map_err(one) } else { Err(errors) }
}

/// Every `.target`: those of the header, and those in bodies.
fn target_directives<I>(module: &Module<I>) -> impl Iterator<Item = &TargetDirective> {
    module.targets().chain(module.walk().filter_map(|statement| match statement {
        Statement::Target(directive) => Some(directive),
        _ => None,
    }))
}

/// The first place that has this option.
pub(crate) fn option<I>(module: &Module<I>, option: TargetOption) -> Option<&Name> {
    target_directives(module).find_map(|directive| directive.option(option))
}

pub(crate) fn architectures<I>(module: &Module<I>) -> impl Iterator<Item = &Name> {
    target_directives(module).flat_map(TargetDirective::architectures)
}

/// The order of targets. One that this release does not know is newer than all that it knows.
pub(crate) fn rank<I: InstructionSet>(arch: &Name) -> Result<Target, (usize, Name)> {
    Target::of::<I>(arch).map_err(|_| (arch.trim_end_matches(['a', 'f']).len(), arch.clone()))
}

/// `None` if no version will do.
fn lowest<I: InstructionSet>(module: &Module<I>, target: &Target) -> Option<Version> {
    let version = module.requirements().version_on(target)?;
    // ptxas compiles separately, as such a module needs, only from 3.1 on.
    let is_extern = |symbol: Symbol<'_>| {
        symbol.linkage() == Some(Linkage::Extern) && symbol.space() != Some(Space::Shared)
    };
    let resolution = module.resolve();
    let is_part = module.kernels().next().is_none() || resolution.symbols().any(is_extern);
    let separate = module.version().min(Some(Version::new(3, 1))).filter(|_| is_part);
    let least = separate.map_or(version, |separate| separate.max(version));

    // The further down, the more changes its meaning.
    let own = module.version()?;
    let lower: Vec<_> = Version::all().filter(|each| (least..own).contains(each)).collect();
    let first_same =
        lower.partition_point(|each| !resolution.changes_under(Some(*each), None).is_empty());
    Some(lower.get(first_same).copied().unwrap_or(own.max(least)))
}

/// Gives the module this header, and checks it.
pub(crate) fn errors_under<I: InstructionSet>(
    module: &mut Module<I>,
    version: Option<Version>,
    arch: Option<&Name>,
) -> Vec<Diagnostic> {
    let (mut errors, target_span) = (Vec::new(), module.target().span());
    let set_architecture = |directive: &mut TargetDirective| {
        let old: Vec<_> = directive.architectures().cloned().collect();
        for name in directive.names.iter_mut().filter(|name| old.contains(name)) {
            *name = arch.unwrap_or(name).clone();
        }
    };
    for item in &mut module.items {
        match item {
            Item::Version(directive) => directive.version = version.unwrap_or(directive.version),
            Item::Target(directive) => set_architecture(directive),
            _ => {}
        }
    }
    module.walk_mut(|statement| {
        if let Statement::Target(directive) = statement {
            set_architecture(directive);
        }
    });
    // To a header that it does not know, the check holds nothing.
    let is_unknown = |fault: &Diagnostic| match fault.kind() {
        Code::UnknownVersion => version.is_some(),
        code => code == Code::UnknownTarget && arch.is_some(),
    };
    for fault in module.check().into_iter().filter(|fault| fault.is_error() || is_unknown(fault)) {
        // The new name has no place of its own.
        let place = if fault.span().is_empty() { target_span } else { fault.span() };
        errors.push(if fault.is_error() {
            fault.moved_to(place)
        } else {
            Diagnostic::error(fault.kind(), place, fault.message())
        });
    }
    errors
}

/// From this architecture on, each thread of a warp makes progress on its own.
const INDEPENDENT_THREADS: u32 = 70;

/// An error if the module has a loop that waits for another thread, and would move to a target where that can hang,
/// since the threads of a warp run in step.
fn lost_under<I: InstructionSet>(module: &Module<I>, target: &Target) -> Option<Diagnostic> {
    let mut own = architectures(module).filter_map(|name| Target::of::<I>(name).ok());
    if target.number() >= INDEPENDENT_THREADS || own.all(|own| own.number() < INDEPENDENT_THREADS) {
        return None;
    }
    let resolution = module.resolve();
    let mut graphs = module.functions().map(|function| Graph::new(function, &resolution));
    let span = graphs.find_map(|graph| waiting_branch(&graph))?;
    let message =
        "this loop may wait for another thread of its warp, and before sm_70 it would never end";
    Some(Diagnostic::error(Code::ChangedMeaning, span, message))
}

/// A branch in a loop that depends on what an atomic or a volatile load in a loop has read.
fn waiting_branch<I: InstructionSet>(graph: &Graph<'_, I>) -> Option<Span> {
    let (loops, registers) = (Loops::new(graph, &Dominators::new(graph)), Registers::new(graph));
    let in_loops = graph.blocks().filter(|block| loops.innermost(*block).is_some());
    let (mut readers, mut pending) = (FxHashMap::<RegisterId, Vec<_>>::default(), Vec::new());
    for (at, instruction) in in_loops.flat_map(|block| graph.instructions(block)) {
        for register in registers.read(at) {
            readers.entry(*register).or_default().push((at, instruction));
        }
        if polls(instruction) {
            pending.extend(registers.written(at));
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(register) = pending.pop() {
        let reading = readers.remove(register).into_iter().flatten();
        for (at, instruction) in reading.filter(|(at, _)| seen.insert(*at)) {
            if !instruction.instruction.falls_through() {
                return Some(instruction.span);
            }
            pending.extend(registers.written(at));
        }
    }
    None
}

fn polls<I: InstructionSet>(instruction: &Guarded<I>) -> bool {
    let mut accesses = instruction.memory_accesses();
    accesses.any(|access| access.kind == Access::Atomic || instruction.effects().is_volatile())
}
