//! Proving that a cluster will never get further, and saying who waits for what.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use ptx_instructions::{Code, Diagnostic, Memory, Space};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::cluster::Cluster;
use super::context::Awaited;
use super::fault::Fault;
use super::grid::Grid;
use super::lanes::{Group, Groups, State, first_lane};
use super::registers::Rows;
use crate::program::operands::Slot;
use crate::program::step::{Action, Step};

/// How many other places of waiting are shown.
const PLACES_SHOWN: usize = 6;

/// Finds a state that comes back, by Brent's method: it is compared with a copy that is renewed ever more rarely.
#[derive(Default)]
pub(super) struct Watch {
    /// The rounds of waiting since the cluster last changed any memory.
    pub(super) quiet: u64,
    /// Of the grid, when the last round began.
    pub(super) epoch: u64,
    /// The rounds of waiting since then in which no other cluster changed any either.
    still: u64,
    /// For each warp: its places, its registers and a hash of its stacks.
    copy: Vec<(Groups, Rows, u64)>,
    /// Whether only another cluster can get it out.
    pub(super) is_stuck: bool,
}

/// The slots on which it depends what these steps do. A counter of tries that nothing tests is not among them.
fn steering<'a>(steps: impl Iterator<Item = &'a Step> + Clone, count: u32) -> FxHashSet<Slot> {
    if steps.clone().any(|step| matches!(step.action, Action::Call(_))) {
        return (0..count).map(Slot).collect();
    }
    let mut slots = FxHashSet::default();
    loop {
        let before = slots.len();
        for step in steps.clone() {
            if !matches!(step.action, Action::Compute(_))
                || step.writes.iter().any(|slot| slots.contains(slot))
            {
                slots.extend(
                    step.reads
                        .iter()
                        .chain(&step.bases)
                        .copied()
                        .chain(step.guard.map(|(slot, _)| slot)),
                );
            }
        }
        if slots.len() == before {
            return slots;
        }
    }
}

impl Cluster {
    pub(super) fn look_for_circles(
        &mut self,
        grid: &Grid<'_>,
        epoch: u64,
        has_changed: bool,
        has_yielded: bool,
    ) {
        let watch = &mut self.watch;
        if has_changed || epoch != watch.epoch {
            *watch = Watch {
                quiet: if has_changed { 0 } else { watch.quiet + u64::from(has_yielded) },
                epoch,
                ..Watch::default()
            };
            self.common.seen = None;
            return;
        }
        let pairs = || self.warps.iter().zip(&watch.copy);
        if let Some(seen) = self
            .common
            .seen
            .as_ref()
            .filter(|_| pairs().all(|(warp, (groups, ..))| warp.groups == *groups))
        {
            let slots =
                steering(seen.iter().map(|pc| &grid.code.steps[*pc as usize]), grid.code.slots);
            watch.is_stuck = pairs().all(|(warp, (_, rows, stacks))| {
                slots.iter().all(|slot| warp.registers.rows[*slot] == rows[*slot])
                    && FxBuildHasher.hash_one(&warp.stacks) == *stacks
            });
        }
        (watch.quiet, watch.still) =
            (watch.quiet + u64::from(has_yielded), watch.still + u64::from(has_yielded));
        if has_yielded && watch.still >= 8 && watch.still.is_power_of_two() {
            watch.copy = self
                .warps
                .iter()
                .map(|warp| {
                    (
                        warp.groups.clone(),
                        warp.registers.rows.clone(),
                        FxBuildHasher.hash_one(&warp.stacks),
                    )
                })
                .collect();
            self.common.seen = Some(FxHashSet::default());
        }
    }

    /// Why no thread gets further. A loop is the likeliest cause, then a part of a warp, and last a barrier.
    pub(super) fn diagnose(&mut self, grid: &Grid<'_>) -> Diagnostic {
        let mut places = BTreeMap::<_, (usize, Group, u32)>::new();
        for (index, warp) in self.warps.iter().enumerate() {
            for group in &warp.groups.0 {
                let state = group.state.max(State::Yielded);
                let pc = warp
                    .polls
                    .last
                    .filter(|_| state == State::Yielded)
                    .map_or(group.pc, |(pc, _)| pc);
                places.entry((state, pc)).or_insert((index, Group { state, pc, ..*group }, 0)).2 +=
                    group.lanes.count_ones();
            }
        }
        let mut places = places.into_values();
        let (index, group, _) = places.next().expect("a cluster that has not ended has a thread");
        let (code, message) = self.cause(grid, index, group);
        let mut warp = self.warp(grid, index, None);
        warp.pc = group.pc;
        let error = warp.report(Fault::new(code, first_lane(group.lanes), message));
        places.take(PLACES_SHOWN).fold(error, |error, (index, group, threads)| {
            let warp = self.warp(grid, index, None);
            let first =
                grid.name_of(warp.block(), warp.first_thread() + first_lane(group.lanes) as u32);
            let who = if threads == 1 {
                format!("{first} waits")
            } else {
                format!("{first} and {} more wait", threads - 1)
            };
            error.with_related(warp.span_of(group.pc), format!("{who} here"))
        })
    }

    fn cause(&mut self, grid: &Grid<'_>, index: usize, group: Group) -> (Code, String) {
        let (warp, lane) = (&self.warps[index], first_lane(group.lanes));
        let value = |slot: Slot| warp.registers.rows[slot][lane] as u32;
        match (group.state, &grid.code.steps[group.pc as usize].action) {
            (State::AtBarrier, Action::Barrier(barrier)) => {
                let (block, number) = (&self.common.blocks[warp.rank], value(barrier.number));
                let arrivals = &block.barriers[number as usize % 16];
                let (expected, arrived) = (
                    32 * u64::from(arrivals.expected.unwrap_or(block.live_warps)),
                    32 * arrivals.arrived,
                );
                (
                    Code::Deadlock,
                    format!(
                        "barrier {number} waits for {expected} threads, and only {arrived} can come"
                    ),
                )
            }
            (State::Gathering, action) => {
                let named = if let Action::Exchange(exchange) = action {
                    exchange.members.map(value)
                } else {
                    None
                };
                let absent = named.unwrap_or(u32::MAX) & warp.live & !group.lanes;
                let others = if absent == 0 {
                    "the others that they name give another mask".to_owned()
                } else {
                    format!("lanes {absent:#010x} never join them")
                };
                (
                    Code::Divergence,
                    format!(
                        "lanes {:#010x} of a warp are at this instruction, and {others}",
                        group.lanes
                    ),
                )
            }
            _ => (Code::Deadlock, self.awaited(grid, index, lane)),
        }
    }

    fn awaited(&mut self, grid: &Grid<'_>, index: usize, lane: usize) -> String {
        let warp = self.warp(grid, index, None);
        match warp.state.polls.last.map(|(_, awaited)| awaited) {
            None => "this loop changes nothing, and never ends".to_owned(),
            Some(Awaited::Other(what)) => format!("this waits in vain for {what}"),
            Some(Awaited::Change(memory, address)) => format!(
                "this waits in vain for a change at {}",
                warp.describe(lane, memory, address)
            ),
            Some(Awaited::Mbarrier(address, state)) => {
                let place = warp.describe(lane, Memory::Space(Space::SharedCluster), address);
                format!(
                    "this waits in vain for {} of {} arrivals and {} bytes at the mbarrier at {place}",
                    state.pending, state.expected, state.bytes
                )
            }
        }
    }
}
