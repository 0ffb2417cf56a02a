//! The registers that asynchronous operations still hold at each wait.

use ptx_core::semantics::{AsyncKind, Effects};
use ptx_core::{Guarded, InstructionSet};

use super::graph::Shape;
use super::ids::{BlockId, RegisterId, StatementId};
use super::registers::RegisterSet;
use super::solver::{Direction, Problem, solve_shape};

/// The part that an instruction takes in asynchronous operations.
pub(super) struct Asynchrony {
    effects: Effects,
    held: Vec<RegisterId>,
    is_guarded: bool,
    /// For a wait: whether it leaves no group pending.
    is_complete: bool,
}

impl Asynchrony {
    pub(super) fn of<I: InstructionSet>(
        instruction: &Guarded<I>,
        effects: Effects,
        id: impl Fn(&str) -> Option<RegisterId>,
    ) -> Option<Self> {
        effects.starts().or(effects.commits()).or(effects.waits_for())?;
        Some(Self {
            effects,
            held: instruction.held().filter_map(|name| id(&name)).collect(),
            is_guarded: instruction.guard.is_some(),
            is_complete: instruction.operands().all(|operand| operand.as_integer() == Some(0)),
        })
    }
}

/// Each wait, with the registers that operations of its kind may hold just before it. `all` is in source order.
pub(super) fn held_at_waits(
    shape: &Shape,
    all: &[(StatementId, Asynchrony)],
) -> Vec<(StatementId, RegisterSet)> {
    let holders = all.iter().filter(|(_, each)| each.effects.is_stated() && !each.held.is_empty());
    let mut kinds: Vec<_> = holders.filter_map(|(_, each)| each.effects.starts()).collect();
    kinds.sort_unstable();
    kinds.dedup();

    let mut found = Vec::new();
    for kind in kinds {
        let has_groups = all.iter().any(|(_, each)| each.effects.commits() == Some(kind));
        let mut problem = Holding { shape, all, kind, has_groups, at_waits: vec![None; all.len()] };
        solve_shape(shape, &mut problem);
        let waits = all.iter().zip(problem.at_waits);
        found.extend(waits.filter_map(|((at, _), held)| Some((*at, held?))));
    }
    found
}

#[derive(Clone, Default)]
struct Pending {
    /// Held by operations that are in no group yet, so that no wait ends them.
    ungrouped: RegisterSet,
    all: RegisterSet,
}

/// The problem for one kind of operation.
struct Holding<'a> {
    shape: &'a Shape,
    all: &'a [(StatementId, Asynchrony)],
    kind: AsyncKind,
    has_groups: bool,
    at_waits: Vec<Option<RegisterSet>>,
}

impl Problem for Holding<'_> {
    type Fact = Pending;

    const DIRECTION: Direction = Direction::Forward;

    fn bottom(&self) -> Pending {
        Pending::default()
    }

    fn join(&self, pending: &mut Pending, other: &Pending) -> bool {
        pending.ungrouped.union(&other.ungrouped) | pending.all.union(&other.all)
    }

    fn transfer(&mut self, block: BlockId, pending: &mut Pending) {
        let first = self.all.partition_point(|(at, _)| self.shape.block_of(*at) < block);
        let end = self.all.partition_point(|(at, _)| self.shape.block_of(*at) <= block);
        let kind = Some(self.kind);
        for (index, (_, each)) in (first..).zip(&self.all[first..end]) {
            if each.effects.starts() == kind {
                pending.all.extend(each.held.iter().copied());
                if self.has_groups {
                    pending.ungrouped.extend(each.held.iter().copied());
                }
            }
            if each.effects.commits() == kind && !each.is_guarded {
                pending.ungrouped = RegisterSet::default();
            }
            if each.effects.waits_for() == kind {
                self.at_waits[index] = Some(pending.all.clone());
                if each.is_complete && !each.is_guarded {
                    pending.all = pending.ungrouped.clone();
                }
            }
        }
    }
}
