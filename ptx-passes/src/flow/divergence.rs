//! Which values and branches can differ between the threads of a warp.
//!
//! A difference passes from sources to results. It also arises where threads meet again after a divergent branch,
//! or leave a loop in different rounds: whatever was written on the way may then differ.

use ptx_core::semantics::{Divergence, State};
use ptx_core::{Guarded, InstructionSet, Memory, Name, Names, Space, SymbolKind};
use rustc_hash::FxHashSet;

use super::dominators::Dominators;
use super::edges::Lists;
use super::graph::{Graph, Shape};
use super::ids::{BlockId, RegisterId, StatementId};
use super::loops::Loops;
use super::registers::{RegisterSet, Registers};
use super::solver::{Direction, Problem, solve_shape};
use crate::declarations::like_space;

/// What can differ between the threads of a warp that run a statement together. In doubt, it can.
///
/// A kernel's parameters are the same for all threads, and those of a `.func` may differ.
#[derive(Debug)]
pub struct Uniformity {
    results: Vec<bool>,
    branches: Vec<bool>,
}

impl Uniformity {
    /// Solves it for a graph and the registers of that graph.
    pub fn new<'r, I: InstructionSet>(graph: &Graph<'r, I>, registers: &Registers<'r>) -> Self {
        let (mut steps, is_kernel) = (Steps::default(), graph.function().is_kernel());
        // The stack pointer counts as one more register.
        let stack = RegisterId::new(registers.all().len());
        for (index, (statement, names)) in graph.all_statements().iter().enumerate() {
            let Some(instruction) = statement.as_instruction() else {
                steps.own.push(None);
                steps.sources.push([]);
                steps.results.push([]);
                continue;
            };
            let effects = instruction.effects();
            let is_own = uses_own_frame(instruction, *names, is_kernel);
            steps.own.push(Some(if is_own { Divergence::Divergent } else { effects.divergence() }));
            let sources = instruction.divergence_sources();
            let named = sources.filter_map(|name| registers.id(names.lookup(&name)?));
            let hidden = [(State::Carry, RegisterId::CARRY), (State::Stack, stack)];
            let hidden = hidden.into_iter().filter(|(state, _)| effects.reads(*state));
            steps.sources.push(named.chain(hidden.map(|(_, register)| register)));
            let written = registers.written.of(index).iter().copied();
            steps.results.push(written.chain(effects.writes(State::Stack).then_some(stack)));
        }
        let mut arguments = RegisterSet::default();
        if !is_kernel {
            arguments.extend(registers.all().chain([stack]));
        }
        Self::of(&graph.shape, registers, steps, arguments, &Meetings::new(graph))
    }

    /// Whether the results of an instruction can differ.
    pub fn is_divergent(&self, statement: StatementId) -> bool {
        self.results[statement.index()]
    }

    /// Whether threads can leave this block for different successors.
    pub fn has_divergent_branch(&self, block: BlockId) -> bool {
        self.branches[block.index()]
    }

    fn of(
        shape: &Shape,
        registers: &Registers<'_>,
        steps: Steps,
        arguments: RegisterSet,
        meetings: &Meetings,
    ) -> Self {
        let blocks = shape.blocks().len();
        let found = Self { results: vec![false; steps.own.len()], branches: vec![false; blocks] };
        let (met, size) = (vec![RegisterSet::default(); blocks], steps.own.len() + blocks);
        let work_left = 256 * size + (1 << 16);
        let mut flow = Spread {
            shape,
            registers,
            steps,
            arguments,
            meetings,
            met,
            found,
            work_left,
            has_news: true,
        };
        while std::mem::take(&mut flow.has_news) && flow.work_left > 0 {
            flow.work_left = flow.work_left.saturating_sub(4 * size);
            solve_shape(shape, &mut flow);
        }
        // Regions that nest very deeply would take quadratic time. Such a function gets the safe answer.
        if flow.work_left == 0 {
            shape.blocks().for_each(|block| {
                flow.found.branches[block.index()] = shape.successors.of(block.index()).len() > 1
            });
            flow.found.results = flow.steps.own.iter().map(Option::is_some).collect();
        }
        flow.found
    }
}

/// What each statement does with differences.
#[derive(Default)]
struct Steps {
    /// What each instruction says of itself.
    own: Vec<Option<Divergence>>,
    sources: Lists<RegisterId>,
    results: Lists<RegisterId>,
}

/// Whether it loads what a call has passed, which each thread has for itself. Or it takes an address in the frame
/// of a `.func`, which lies wherever each thread's stack ended at the call.
fn uses_own_frame<I: InstructionSet>(
    instruction: &Guarded<I>,
    names: Names<'_>,
    is_kernel: bool,
) -> bool {
    let loads_passed = instruction.memory_accesses().any(|access| {
        let base = access.address.array.as_deref().or(access.address.base.as_ref());
        let base = base.and_then(|name| names.lookup(name));
        let is_result = base.is_some_and(|base| base.kind() == SymbolKind::Variable);
        matches!(access.memory, Memory::Space(space) if space.base() == Space::Param)
            && (!is_kernel || is_result)
    });
    let is_in_frame = |name: Name| {
        matches!(names.lookup(&name).and_then(like_space), Some(Space::Local | Space::Param))
    };
    loads_passed || (!is_kernel && instruction.reads().any(is_in_frame))
}

struct Meetings {
    dominators: Dominators,
    post: Dominators,
    /// The number of each block in reverse postorder.
    order: Vec<usize>,
    loops: Loops,
}

impl Meetings {
    fn new<I>(graph: &Graph<'_, I>) -> Self {
        let mut order = vec![0; graph.blocks().len()];
        for (number, block) in graph.reverse_postorder().iter().enumerate() {
            order[block.index()] = number;
        }
        let (dominators, post) = (Dominators::new(graph), Dominators::post(graph));
        Self { loops: Loops::new(graph, &dominators), dominators, post, order }
    }
    /// Whether threads that went apart at `branch` can come to `block` with different histories. `ways` are the
    /// blocks of the branch's region that lead there.
    fn can_meet(&self, branch: BlockId, block: BlockId, ways: &[BlockId]) -> bool {
        let Self { dominators, loops, .. } = self;
        let fork = dominators.immediate(block);
        let is_forked_above = fork.is_none_or(|fork| dominators.dominates(fork, branch));
        let leaves_loop = |from: &BlockId| {
            let around = std::iter::successors(loops.innermost(*from), |id| loops.parent(*id));
            let mut left = around.take_while(|each| !loops.contains(*each, block));
            left.any(|each| loops.contains(each, branch))
        };
        (ways.len() > 1 && is_forked_above) || ways.iter().any(leaves_loop)
    }
}

struct Spread<'a> {
    shape: &'a Shape,
    registers: &'a Registers<'a>,
    steps: Steps,
    arguments: RegisterSet,
    meetings: &'a Meetings,
    /// For each block, the registers that differ because threads meet there.
    met: Vec<RegisterSet>,
    found: Uniformity,
    work_left: usize,
    has_news: bool,
}

impl Spread<'_> {
    fn add_results(&self, at: StatementId, registers: &mut RegisterSet) {
        registers.extend(self.steps.results.of(at.index()).iter().copied());
        if let Some(unnamed) = self.registers.unnamed(at) {
            registers.union(&unnamed.written);
        }
    }

    /// The blocks that threads can run after a branch and before `end`.
    fn region(&mut self, branch: BlockId, end: Option<BlockId>) -> FxHashSet<BlockId> {
        let (mut pending, mut region) = (vec![branch], FxHashSet::default());
        while let Some(from) = pending.pop().filter(|_| self.work_left > 0) {
            for &to in self.shape.successors.of(from.index()) {
                if Some(to) != end && region.insert(to) {
                    let work = self.shape.statements(to).len()
                        + self.shape.predecessors.of(to.index()).len();
                    self.work_left = self.work_left.saturating_sub(work);
                    pending.extend((to != branch).then_some(to));
                }
            }
        }
        region
    }

    /// Whether code from `end` on leads back into the region, as it does from the only arm that can leave a loop.
    /// Then threads that have passed `end` meet others that have not.
    fn is_entered_from(&self, region: &FxHashSet<BlockId>, branch: BlockId, end: BlockId) -> bool {
        let order = |block: BlockId| self.meetings.order[block.index()];
        let mut ways_in = region.iter().flat_map(|block| self.shape.predecessors.of(block.index()));
        ways_in.any(|from| *from != branch && !region.contains(from) && order(*from) >= order(end))
    }

    /// Notes what differs where the threads that part at a branch can meet.
    fn go_apart(&mut self, branch: BlockId) {
        let mut end = self.meetings.post.immediate(branch);
        let mut region = self.region(branch, end);
        while let Some(early) = end.filter(|end| self.is_entered_from(&region, branch, *end)) {
            end = self.meetings.post.immediate(early);
            region = self.region(branch, end);
        }
        let mut written = RegisterSet::default();
        for at in region.iter().flat_map(|block| self.shape.statements(*block)) {
            self.add_results(at, &mut written);
        }
        region.insert(branch);
        let leaving = |&from: &BlockId| {
            self.shape.successors.of(from.index()).iter().map(move |to| (*to, from))
        };
        let mut edges: Vec<_> = region.iter().flat_map(leaving).collect();
        edges.sort_unstable();
        for ways in edges.chunk_by(|a, b| a.0 == b.0) {
            let (block, ways) = (ways[0].0, ways.iter().map(|(_, from)| *from).collect::<Vec<_>>());
            if self.meetings.can_meet(branch, block, &ways) {
                self.has_news |= self.met[block.index()].union(&written);
            }
        }
    }
}

impl Problem for Spread<'_> {
    type Fact = RegisterSet;

    const DIRECTION: Direction = Direction::Forward;

    fn bottom(&self) -> RegisterSet {
        RegisterSet::default()
    }

    fn boundary(&self) -> RegisterSet {
        self.arguments.clone()
    }

    fn join(&self, differing: &mut RegisterSet, other: &RegisterSet) -> bool {
        differing.union(other)
    }

    fn transfer(&mut self, block: BlockId, differing: &mut RegisterSet) {
        differing.union(&self.met[block.index()]);
        // The block that leads to every label has no instruction, and passes on whatever came to it.
        let mut last = true;
        for at in self.shape.statements(block) {
            let Some(own) = self.steps.own[at.index()] else { continue };
            let sources = self.steps.sources.of(at.index());
            last = match own {
                Divergence::Uniform => false,
                Divergence::Inherited => sources.iter().any(|source| differing.contains(*source)),
                _ => true,
            };
            if last {
                self.add_results(at, differing);
            } else {
                for register in self.registers.overwritten(at) {
                    differing.remove(*register);
                }
            }
            // Under a guard, an old value that differs may stay.
            self.found.results[at.index()] = last
                || self.steps.results.of(at.index()).iter().any(|each| differing.contains(*each));
        }
        if last
            && self.shape.successors.of(block.index()).len() > 1
            && !std::mem::replace(&mut self.found.branches[block.index()], true)
        {
            self.go_apart(block);
        }
    }
}
