//! Loops that wait for another thread, which can hang where the threads of a warp run in step.

use ptx_core::{Access, Code, Diagnostic, Guarded, InstructionSet, Module, Span, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Dominators, Graph, Loops, RegisterId, Registers};
use crate::header::architectures;

/// From this architecture on, each thread of a warp makes progress on its own.
const INDEPENDENT_THREADS: u32 = 70;

/// An error if the module has such a loop, and would move to a target whose threads run in step.
pub(crate) fn lost_under<I: InstructionSet>(
    module: &Module<I>,
    target: &Target,
) -> Option<Diagnostic> {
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
