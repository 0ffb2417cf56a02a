//! The barriers of a block, and that of a cluster.

use ptx_instructions::Code;
use ptx_instructions::isa::Op;

use super::context::{Warp, WarpState};
use super::fault::Fault;
use super::lanes::{Group, State, each_lane};
use crate::hazards::clock::{Agent, Clock, Engine};
use crate::hazards::order::Knowledge;
use crate::program::step::{Action, Barrier, Step};

/// Those who have come to a barrier of a block since it last let its warps go.
#[derive(Default)]
pub(super) struct Arrivals {
    /// Counted in warps, as are the hardware's. Without a number, it waits for all that have not exited.
    pub(super) expected: Option<u32>,
    pub(super) arrived: u32,
    /// A bit for each warp that waits.
    pub(super) waiting: u32,
    /// The threads that take part in a reduction, and those of them whose predicate is true.
    voters: u32,
    votes: u32,
    known: Knowledge,
}

#[derive(Default)]
pub(super) struct ClusterBarrier {
    pub(super) live: u32,
    arrived: u32,
    parity: usize,
    gathering: Clock,
    completed: Clock,
}

impl Warp<'_> {
    /// All lanes of the warp are at this barrier: at the step `together`, or else in the groups that have gathered.
    #[inline]
    pub(super) fn arrive(&mut self, barrier: &Barrier, together: Option<u32>) -> Result<(), Fault> {
        self.require_defined(barrier.number, "chooses a barrier")?;
        self.require_defined(
            barrier.threads.unwrap_or(barrier.number),
            "is the count of a barrier",
        )?;
        let (lane, live, rank) = (self.first(), self.state.live, self.state.rank);
        let number = self.get(barrier.number, lane) as u32 as usize;
        let threads =
            barrier.threads.map(|slot| self.get(slot, lane) as u32).filter(|threads| *threads != 0);
        if number >= 16 || threads.is_some_and(|threads| threads % 32 != 0) {
            return Err(Fault::new(
                Code::Trap,
                lane,
                "a barrier has a number below 16, and counts threads in multiples of 32",
            ));
        }
        let (mut votes, mut waits) = (0, false);
        let mut whole = together.map(|pc| Group { state: State::Gathering, pc, lanes: live });
        while let Some(group) = whole.take().or_else(|| self.state.groups.take(State::Gathering)) {
            let Action::Barrier(own) = self.action_at(group.pc) else { continue };
            votes += own.reduction.map_or(0, |(_, _, vote)| {
                (self.state.registers.true_lanes(vote) & group.lanes).count_ones()
            });
            waits |= own.waits;
            self.state.groups.place(
                if own.waits { State::AtBarrier } else { State::Ready },
                group.pc + u32::from(!own.waits),
                group.lanes,
            );
        }
        // The accesses of a warp that waits are added when it is let go.
        let own = (!waits).then(|| self.publish(live));
        let arrivals = &mut self.common.blocks[rank].barriers[number];
        if let Some((theirs, ours)) = arrivals
            .expected
            .map(|warps| 32 * warps)
            .zip(threads)
            .filter(|(theirs, ours)| theirs != ours)
        {
            return Err(Fault::new(
                Code::Divergence,
                lane,
                format!(
                    "this counts {ours} threads at barrier {number}, where an earlier warp counts {theirs}"
                ),
            ));
        }
        (arrivals.expected, arrivals.arrived) =
            (threads.map(|threads| threads / 32), arrivals.arrived + 1);
        arrivals.waiting |= u32::from(waits) << self.state.index;
        (arrivals.voters, arrivals.votes) =
            (arrivals.voters + live.count_ones(), arrivals.votes + votes);
        if self.grid.is_checked {
            own.inspect(|own| arrivals.known.clock.join(own));
            self.state.order.classes(live).for_each(|(_, known)| arrivals.known.join(known));
        }
        self.common.has_changed |= !waits;
        self.common.blocks[rank].barriers_in_use |= 1 << number;
        if self.is_complete(number) {
            self.release(number);
        }
        Ok(())
    }

    #[inline]
    fn is_complete(&self, number: usize) -> bool {
        let block = &self.common.blocks[self.state.rank];
        let Arrivals { expected, arrived, waiting, .. } = block.barriers[number];
        // A barrier that lacks only warps which have exited lets the others go.
        let lacks_none =
            |warps| warps <= self.grid.warps && waiting.count_ones() == block.live_warps;
        arrived >= block.live_warps && expected.is_none_or(lacks_none)
            || expected.is_some_and(|warps| arrived >= warps)
    }

    fn release(&mut self, number: usize) {
        let (rank, own) = (self.state.rank, self.block());
        let block = &mut self.common.blocks[rank];
        let waiting = block.barriers[number].waiting;
        let mut arrivals = std::mem::take(&mut block.barriers[number]);
        block.barriers_in_use &= !(1 << number);
        if self.grid.is_checked {
            let is_whole = waiting.count_ones() == block.live_warps;
            arrivals.known.clock.join(&block.known_to_exited);
            let (now, clock) = (self.common.pass_time(), &mut arrivals.known.clock);
            match is_whole {
                true => clock.join(&Clock::of_block(own, now)),
                false => each_lane(waiting).for_each(|warp| {
                    clock.join(&Clock::of_agents(
                        own,
                        Agent::new(Engine::Thread, 32 * warp),
                        u32::MAX,
                        now,
                    ))
                }),
            }
        }
        self.common.released.push((rank, arrivals));
    }

    /// These lanes have exited.
    pub(super) fn leave_barriers(&mut self, lanes: u32) {
        if self.is_checked() {
            let known = self.state.order.gathered(lanes);
            self.own_block().known_to_exited.join(&known);
        }
        let barrier = &mut self.common.barrier;
        barrier.live -= lanes.count_ones();
        barrier.arrived -= (self.state.arrived[barrier.parity] & lanes).count_ones();
        self.common.has_changed = true;
        self.complete_cluster_phase();
        if self.state.live == 0 {
            self.own_block().live_warps -= 1;
            for number in each_lane(self.own_block().barriers_in_use) {
                if self.is_complete(number) {
                    self.release(number);
                }
            }
        }
    }

    pub(crate) fn arrive_in_cluster(&mut self, releases: bool) -> Result<(), Fault> {
        if (self.state.arrived[0] | self.state.arrived[1]) & self.active != 0 {
            return Err(Fault::new(
                Code::Divergence,
                self.first(),
                "this arrives at the cluster's barrier a second time, with no wait between",
            ));
        }
        let known = if releases { self.publish(self.active) } else { self.fenced() };
        let barrier = &mut self.common.barrier;
        barrier.gathering.join(&known);
        barrier.arrived += self.active.count_ones();
        self.state.arrived[barrier.parity] |= self.active;
        self.common.has_changed = true;
        self.complete_cluster_phase();
        Ok(())
    }

    fn complete_cluster_phase(&mut self) {
        let barrier = &mut self.common.barrier;
        if barrier.arrived > 0 && barrier.arrived == barrier.live {
            (barrier.arrived, barrier.parity) = (0, 1 - barrier.parity);
            barrier.completed = std::mem::take(&mut barrier.gathering);
        }
    }

    pub(crate) fn wait_in_cluster(&mut self) {
        let arrived = &mut self.state.arrived[1 - self.common.barrier.parity];
        let free = *arrived & self.active;
        *arrived &= !free;
        self.state.order.learn(free, &self.common.barrier.completed);
        self.retry(self.active & !free, "all threads of the cluster to arrive");
    }
}

impl WarpState {
    /// Goes on from the barrier that it waited at.
    pub(super) fn pass(&mut self, arrivals: &Arrivals, steps: &[Step]) {
        while let Some(group) = self.groups.take(State::AtBarrier) {
            if let Action::Barrier(barrier) = &steps[group.pc as usize].action
                && let Some((op, result, _)) = barrier.reduction
            {
                let value = match op {
                    Op::And => (arrivals.votes == arrivals.voters).into(),
                    Op::Or => (arrivals.votes > 0).into(),
                    _ => arrivals.votes.into(),
                };
                each_lane(group.lanes).for_each(|lane| self.registers.rows[result][lane] = value);
            }
            self.groups.place(State::Ready, group.pc + 1, group.lanes);
        }
        if !self.registers.taints.is_empty() {
            self.order.replace(&arrivals.known);
        }
    }
}
