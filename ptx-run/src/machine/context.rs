//! A warp as an instruction sees it.

use std::fmt;

use ptx_instructions::{Code, Memory};

use super::calls::Stack;
use super::cluster::{Block, Common};
use super::fault::Fault;
use super::grid::Grid;
use super::lanes::{Groups, each_lane, first_lane};
use super::mbarrier::Mbarrier;
use super::ordering::Pending;
use super::registers::{Registers, Row};
use super::special::Thread;
use crate::hazards::order::Order;
use crate::host::observer::Observer;
use crate::program::operands::Slot;

/// What lasts from one turn of a warp to the next.
pub(crate) struct WarpState {
    /// Of its block in the cluster, and its own in the block.
    pub(crate) rank: usize,
    pub(crate) index: usize,
    pub(crate) registers: Registers,
    pub(super) groups: Groups,
    /// The lanes that have not exited.
    pub(crate) live: u32,
    /// One for each lane, or none until one is needed.
    pub(super) stacks: Vec<Stack>,
    pub(super) order: Order,
    pub(super) pending: Pending,
    pub(super) polls: Polls,
    /// The lanes that have arrived at the cluster's barrier and not yet waited, by the parity of that phase.
    pub(super) arrived: [u32; 2],
}

/// What tells a loop that waits from one that works.
#[derive(Default)]
pub(super) struct Polls {
    /// The lanes that have asked again for what they had seen already. They yield at their next jump back.
    pub(super) lanes: u32,
    /// The step of the last such try, and what it was for.
    pub(super) last: Option<(u32, Awaited)>,
    recent: [u64; 4],
    pub(super) jumps: u16,
}

#[derive(Clone, Copy)]
pub(super) enum Awaited {
    Change(Memory, u64),
    Mbarrier(u64, Mbarrier),
    Other(&'static str),
}

/// The threads of a warp that are at an instruction, with their registers and their memory.
pub struct Warp<'a> {
    pub(crate) grid: &'a Grid<'a>,
    pub(crate) common: &'a mut Common,
    pub(crate) state: &'a mut WarpState,
    pub(super) observer: Option<&'a mut dyn Observer>,
    pub(crate) pc: u32,
    pub(crate) active: u32,
    /// The lanes that the current step sends elsewhere, and the step to which.
    pub(super) diverted: (u32, u32),
}

impl Warp<'_> {
    /// The lanes that run the instruction, from 0 to 31.
    pub fn lanes(&self) -> impl Iterator<Item = usize> + use<> {
        each_lane(self.active)
    }

    /// The bits that a lane has in a slot.
    #[inline]
    pub fn get(&self, slot: Slot, lane: usize) -> u64 {
        self.row(slot)[lane]
    }

    /// Changes them.
    #[inline]
    pub fn set(&mut self, slot: Slot, lane: usize, bits: u64) {
        self.state.registers.rows[slot][lane] = bits;
    }

    /// The place of a lane in the launch.
    pub fn thread(&self, lane: usize) -> Thread {
        self.grid.thread(self.block(), self.first_thread() + lane as u32)
    }

    #[inline]
    pub(crate) fn row(&self, slot: Slot) -> &Row {
        &self.state.registers.rows[slot]
    }

    pub(crate) fn first(&self) -> usize {
        first_lane(self.active)
    }

    /// The number of its block in the grid.
    #[inline]
    pub(crate) fn block(&self) -> u32 {
        self.common.first_block + self.state.rank as u32
    }

    pub(crate) fn own_block(&mut self) -> &mut Block {
        &mut self.common.blocks[self.state.rank]
    }

    #[inline]
    pub(crate) fn first_thread(&self) -> u32 {
        32 * self.state.index as u32
    }

    #[inline]
    pub(crate) fn is_checked(&self) -> bool {
        self.grid.is_checked
    }

    /// Runs `work` as if only these lanes were at the instruction.
    pub(crate) fn only<T>(&mut self, lanes: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let all = std::mem::replace(&mut self.active, lanes);
        let result = work(self);
        self.active = all;
        result
    }

    /// Lets time pass, and gives it.
    pub(crate) fn tick(&mut self, duration: u64) -> u64 {
        self.common.time = self.common.time.wrapping_add(duration);
        self.common.time
    }

    pub(crate) fn divert(&mut self, lanes: u32, label: u32) {
        self.diverted = (lanes, self.grid.code.labels[label as usize]);
    }

    /// These lanes let the others run, and then try the step again.
    pub(crate) fn retry(&mut self, lanes: u32, awaited: &'static str) {
        self.diverted = (lanes, self.pc);
        self.wait(lanes, Awaited::Other(awaited));
    }

    /// These lanes did not get what they wait for.
    pub(super) fn wait(&mut self, lanes: u32, awaited: Awaited) {
        if lanes != 0 {
            self.state.polls.lanes |= lanes;
            self.state.polls.last = Some((self.pc, awaited));
        }
    }

    /// These lanes have read a place that others may write. If they did so a moment ago, they are waiting.
    pub(super) fn poll(&mut self, lanes: u32, memory: Memory, address: u64) {
        let recent = &mut self.state.polls.recent;
        if recent.contains(&address) {
            self.wait(lanes, Awaited::Change(memory, address));
        } else {
            recent.rotate_right(1);
            recent[0] = address;
        }
    }

    /// Says which lanes of a result are undefined, for a step that does not leave that to the machine.
    #[inline]
    pub(crate) fn mark(&mut self, slot: Slot, undefined: u32) {
        self.state.registers.mark(slot, self.active, undefined, self.pc);
    }

    /// `role` says what the value does, as in "decides a branch".
    #[inline]
    pub(crate) fn require_defined(&self, slot: Slot, role: &str) -> Result<(), Fault> {
        match self.state.registers.undefined(slot) & self.active {
            0 => Ok(()),
            lanes => Err(self.undefined(lanes, self.state.registers.origin(slot, self.pc), role)),
        }
    }

    #[cold]
    pub(crate) fn undefined(&self, lanes: u32, origin: u32, role: &str) -> Fault {
        let fault = Fault::new(
            Code::Uninitialized,
            first_lane(lanes),
            format!("a value that was never written {role}"),
        );
        match origin == self.pc {
            true => fault.with_help("nothing has set what this instruction reads"),
            false => fault.with_related(
                self.span_of(origin),
                "it comes from here, which reads what nothing has set",
            ),
        }
    }
}

impl fmt::Debug for Warp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Warp").field("thread", &self.thread(self.first())).finish_non_exhaustive()
    }
}
