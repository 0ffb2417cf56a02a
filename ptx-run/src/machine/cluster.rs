//! The blocks of one cluster, which one thread of the host runs in rounds.

use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;

use ptx_instructions::{Code, Diagnostic};
use rustc_hash::{FxHashMap, FxHashSet};

use super::barriers::{Arrivals, ClusterBarrier};
use super::context::{Warp, WarpState};
use super::fault::Fault;
use super::grid::Grid;
use super::lanes::{State, each_lane, first_lane};
use super::locate::Known;
use super::registers::{Registers, Rows};
use super::special::SpecialValue;
use super::stall::Watch;
use crate::hazards::clock::Clock;
use crate::hazards::order::Messages;
use crate::hazards::shadow::Shadow;
use crate::hazards::undefined::Taint;
use crate::host::observer::Observer;
use crate::memory::region::Region;
use crate::memory::windows::TENSOR_BYTES;
use crate::number::low_bits;
use crate::program::operands::Slot;

/// A cluster makes way for others after this many rounds of waiting in which nothing changed, or this many of any kind.
const QUIET_ROUNDS: u64 = 4;
const BUSY_ROUNDS: u32 = 4096;

pub(super) struct Cluster {
    pub(super) warps: Vec<WarpState>,
    pub(super) common: Common,
    pub(super) watch: Watch,
}

/// What the warps of a cluster share.
#[derive(Default)]
pub(crate) struct Common {
    pub(super) first_block: u32,
    pub(crate) blocks: Vec<Block>,
    pub(super) barrier: ClusterBarrier,
    /// The barriers that have completed in this turn, with the rank of their block.
    pub(super) released: Vec<(usize, Arrivals)>,
    /// The allocations that it has used lately.
    pub(super) known: Vec<Known>,
    /// What `%clock` reads.
    pub(super) time: u64,
    /// The time of the race detector, and its value at the last fence between proxies, for global and for shared memory.
    pub(super) now: u32,
    pub(super) proxy_fences: [u32; 2],
    pub(super) messages: Messages,
    /// What the arrivals at each mbarrier know: those of the current phase, and of the ones before it.
    pub(super) mbarriers: FxHashMap<u64, [Clock; 2]>,
    /// What has happened in this round. To publish is to change global memory.
    pub(crate) has_changed: bool,
    pub(super) has_published: bool,
    pub(super) has_yielded: bool,
    /// The steps that have run, while it is suspected of going round in circles.
    pub(super) seen: Option<FxHashSet<u32>>,
}

pub(crate) struct Block {
    pub(super) shared: Region,
    pub(super) shadow: Shadow,
    pub(super) barriers: [Arrivals; 16],
    pub(super) barriers_in_use: u32,
    pub(super) live_warps: u32,
    pub(super) known_to_exited: Clock,
    /// For each warp, when it committed each of its groups of products.
    pub(super) commits: Vec<Vec<u32>>,
    pub(crate) tensor: Region,
    pub(super) tensor_shadow: Shadow,
    /// The columns of tensor memory that are allocated.
    pub(crate) columns: Vec<Range<u64>>,
}

impl Common {
    /// The time of all accesses so far. Later ones get a later one.
    pub(super) fn pass_time(&mut self) -> u32 {
        let now = self.now;
        self.now = now.saturating_add(1);
        now
    }

    pub(super) fn blocks(&self) -> Range<u32> {
        self.first_block..self.first_block + self.blocks.len() as u32
    }
}

impl WarpState {
    fn new(grid: &Grid<'_>, rank: u32, index: u32) -> Self {
        let mut rows = Rows::zeroed(grid.code.slots as usize);
        grid.code.constants.iter().for_each(|(slot, value)| rows[*slot] = [*value; 32]);
        rows[grid.code.functions[0].frame] = [grid.code.functions[0].first_frame(); 32];
        for (slot, value) in &grid.code.specials {
            if let SpecialValue::Workspace(shift) = value {
                rows[*slot] = [grid.workspace >> shift; 32];
            } else if let SpecialValue::Fixed(formula, axis) = value {
                rows[*slot] = std::array::from_fn(|lane| {
                    formula(&grid.thread(rank, 32 * index + lane as u32), *axis).into()
                });
            }
        }
        let taints =
            vec![Taint::default(); if grid.is_checked { grid.code.slots as usize } else { 0 }];
        let (groups, stacks, order, pending, polls) = Default::default();
        let (rank, index, registers) = (rank as usize, index as usize, Registers { rows, taints });
        Self {
            rank,
            index,
            registers,
            groups,
            live: 0,
            stacks,
            order,
            pending,
            polls,
            arrived: [0; 2],
        }
    }

    fn start(&mut self, grid: &Grid<'_>, block: u32, of_block: &[(Slot, u64)]) {
        let first = 32 * self.index as u32;
        self.live = low_bits(grid.threads - first) as u32;
        self.groups.place(State::Ready, grid.code.start(), self.live);
        self.stacks.clear();
        (self.pending, self.polls, self.arrived) = Default::default();
        of_block.iter().for_each(|(slot, value)| self.registers.rows[*slot] = [*value; 32]);
        for (slot, value) in &grid.code.specials {
            if let SpecialValue::Vendor(value, part) = value {
                each_lane(self.live).for_each(|lane| {
                    self.registers.rows[*slot][lane] =
                        value(&grid.thread(block, first + lane as u32), *part)
                });
            }
        }
        if grid.is_checked {
            self.order.replace(&Default::default());
            for slot in &grid.code.functions[0].registers {
                self.registers.rows[*slot] = [0; 32];
                self.registers.taints[slot.index()] =
                    Taint { undefined: u32::MAX, ..Taint::default() };
            }
        }
    }
}

impl Cluster {
    /// Room for any cluster of the grid. It serves one after another.
    pub(super) fn new(grid: &Grid<'_>) -> Self {
        let shadow = |bytes| Shadow::new(if grid.is_checked { bytes } else { 0 });
        let block = |_| {
            let (shared, barriers, known_to_exited, commits, tensor, columns) = Default::default();
            let (shadow, tensor_shadow) = (shadow(grid.shared_end()), shadow(TENSOR_BYTES));
            Block {
                shared,
                shadow,
                barriers,
                barriers_in_use: 0,
                live_warps: 0,
                known_to_exited,
                commits,
                tensor,
                tensor_shadow,
                columns,
            }
        };
        let warps = (0..grid.ranks * grid.warps)
            .map(|warp| WarpState::new(grid, warp / grid.warps, warp % grid.warps));
        Self {
            warps: warps.collect(),
            common: Common { blocks: (0..grid.ranks).map(block).collect(), ..Common::default() },
            watch: Watch::default(),
        }
    }

    pub(super) fn start(&mut self, grid: &Grid<'_>, number: u32) {
        let (blocks, known) =
            (std::mem::take(&mut self.common.blocks), std::mem::take(&mut self.common.known));
        self.common =
            Common { first_block: number * grid.ranks, blocks, known, now: 1, ..Common::default() };
        (self.common.barrier.live, self.watch) = (grid.ranks * grid.threads, Watch::default());
        let (numbers, warps) = (self.common.blocks(), self.warps.chunks_mut(grid.warps as usize));
        for ((block, number), warps) in self.common.blocks.iter_mut().zip(numbers).zip(warps) {
            if grid.has_shared() {
                block.shared.renew(0..grid.shared_end() as usize, grid.is_checked);
            }
            each_lane(std::mem::take(&mut block.barriers_in_use))
                .for_each(|number| block.barriers[number] = Arrivals::default());
            (block.live_warps, block.known_to_exited, block.commits, block.columns) =
                (grid.warps, Clock::default(), Vec::new(), Vec::new());
            let thread = grid.thread(number, 0);
            let of_block = grid.code.specials.iter().filter_map(|(slot, value)| match value {
                SpecialValue::OfBlock(formula, axis) => {
                    Some((*slot, formula(&thread, *axis).into()))
                }
                _ => None,
            });
            let of_block: Vec<_> = of_block.collect();
            warps.iter_mut().for_each(|warp| warp.start(grid, number, &of_block));
        }
    }

    pub(super) fn warp<'a>(
        &'a mut self,
        grid: &'a Grid<'a>,
        index: usize,
        observer: Option<&'a mut dyn Observer>,
    ) -> Warp<'a> {
        Warp {
            grid,
            common: &mut self.common,
            state: &mut self.warps[index],
            observer,
            pc: 0,
            active: 0,
            diverted: (0, 0),
        }
    }

    /// Runs until it ends, which gives `true`, or until others should have a go.
    pub(super) fn run(
        &mut self,
        grid: &Grid<'_>,
        observer: &mut Option<&mut dyn Observer>,
    ) -> Result<bool, Diagnostic> {
        let mut busy = 0;
        while !grid.is_over.load(SeqCst) {
            let epoch = grid.epoch.load(SeqCst);
            let has_run = self.round(grid, observer)?;
            let common = &mut self.common;
            let [has_changed, has_published, has_yielded] =
                [&mut common.has_changed, &mut common.has_published, &mut common.has_yielded]
                    .map(std::mem::take);
            if has_published {
                grid.epoch.fetch_add(1, SeqCst);
            }
            if self.common.barrier.live == 0 {
                return Ok(true);
            }
            if !has_run {
                return Err(self.diagnose(grid));
            }
            self.look_for_circles(grid, epoch, has_changed, has_yielded);
            busy += u32::from(has_yielded);
            if self.watch.is_stuck
                || has_yielded
                    && (self.watch.quiet % QUIET_ROUNDS == QUIET_ROUNDS - 1 || busy >= BUSY_ROUNDS)
            {
                break;
            }
        }
        Ok(false)
    }

    /// Gives each warp a turn. It tells whether any could take it.
    fn round(
        &mut self,
        grid: &Grid<'_>,
        observer: &mut Option<&mut dyn Observer>,
    ) -> Result<bool, Diagnostic> {
        let mut has_run = false;
        for turn in 0..self.warps.len() {
            let index = if grid.options.backwards { self.warps.len() - 1 - turn } else { turn };
            let Some(next) = self.warps[index]
                .groups
                .0
                .last()
                .copied()
                .filter(|group| group.state <= State::Yielded)
            else {
                continue;
            };
            let is_late = (turn == 0 || next.state == State::Yielded) && grid.is_late();
            let mut warp =
                self.warp(grid, index, observer.as_deref_mut().map(|observer| observer as _));
            if is_late {
                warp.pc = next.pc;
                return Err(warp.report(Fault::new(
                    Code::Stopped,
                    first_lane(next.lanes),
                    "the time is up, and the run was here",
                )));
            }
            warp.turn().map_err(|fault| warp.report(fault))?;
            has_run = true;
            while let Some((rank, arrivals)) = self.common.released.pop() {
                each_lane(arrivals.waiting).for_each(|warp| {
                    self.warps[rank * grid.warps as usize + warp].pass(&arrivals, &grid.code.steps)
                });
            }
        }
        Ok(has_run)
    }
}
