//! What orders the accesses of threads: release and acquire, fences, and waits for asynchronous work.

use ptx_instructions::{Memory, Scope, Sem, Space};

use super::access::{Access, Kind};
use super::context::Warp;
use super::fault::Fault;
use super::grid::lock;
use super::lanes::{by_value, each_lane, first_lane};
use super::registers::Row;
use crate::hazards::clock::{Agent, Clock, Engine};
use crate::hazards::order::{Messages, acquires, level, releases};
use crate::program::operands::Slot;

/// The asynchronous work of a warp that it has not waited for.
#[derive(Default)]
pub(super) struct Pending {
    /// The lanes and the time of each committed group: of `cp.async`, and of bulk copies.
    groups: [Vec<(u32, u32)>; 2],
    /// The time of the last product that was started, and that up to which they are complete.
    last_product: u32,
    products_done: u32,
    /// See [`Judge`](crate::hazards::shadow::Judge).
    pub(super) meeting: (u32, u32, u32),
}

impl Pending {
    #[inline(always)]
    pub(super) fn unfinished_products(&self) -> Option<u32> {
        (self.last_product > self.products_done).then_some(self.products_done)
    }
}

impl Warp<'_> {
    /// The first lane's agent of this kind.
    pub(crate) fn agent(&self, engine: Engine, lane: usize) -> Agent {
        Agent::new(engine, self.first_thread() as usize + lane)
    }

    /// Knows what these agents, one for each lane, have done so far.
    pub(crate) fn work_of(&mut self, engine: Engine, lanes: u32) -> Clock {
        if self.is_checked() {
            Clock::of_agents(self.block(), self.agent(engine, 0), lanes, self.common.pass_time())
        } else {
            Clock::default()
        }
    }

    /// What a release by these lanes passes on.
    pub(crate) fn publish(&mut self, lanes: u32) -> Clock {
        let mut known = self.work_of(Engine::Thread, lanes);
        known.join(&self.state.order.gathered(lanes));
        known
    }

    /// The same with the work of one more agent.
    pub(crate) fn publish_with(&mut self, agent: Agent) -> Clock {
        let (now, mut known) = (self.common.now, self.publish(self.active));
        if self.is_checked() {
            known.join(&Clock::of_agent(self.block(), agent, now));
        }
        known
    }

    /// What a relaxed arrival by the active lanes passes on, thanks to their fences.
    pub(crate) fn fenced(&self) -> Clock {
        let mut all = Clock::default();
        self.state.order.classes(self.active).for_each(|(_, known)| all.join(&known.released[0]));
        all
    }

    /// These lanes come to know each other's accesses.
    pub(crate) fn order_lanes(&mut self, lanes: u32) {
        if self.is_checked() {
            let known = self.publish(lanes);
            self.state.order.learn(lanes, &known);
        }
    }

    pub(crate) fn fence(&mut self, sem: Sem, scope: Scope) {
        if self.is_checked() {
            let own = self.work_of(Engine::Thread, self.active);
            self.state.order.change(self.active, |known| {
                if acquires(sem) {
                    known.observed[..=level(scope)].iter().for_each(|seen| known.clock.join(seen));
                }
                if releases(sem) {
                    let mut all = known.clock.clone();
                    all.join(&own);
                    known.released[..=level(scope)].fill(all);
                }
            });
        }
    }

    pub(crate) fn fence_proxies(&mut self, space: Option<Space>) {
        let now = self.common.pass_time();
        match space {
            Some(space) => self.common.proxy_fences[usize::from(space != Space::Global)] = now,
            None => self.common.proxy_fences = [now; 2],
        }
    }

    /// Makes a strong access with `body`, which tells the lanes that have changed memory.
    pub(crate) fn strongly(
        &mut self,
        access: Access,
        sem: Sem,
        addresses: &Row,
        body: &mut dyn FnMut(&mut Self) -> Result<u32, Fault>,
    ) -> Result<(), Fault> {
        let is_shared =
            matches!(access.memory, Memory::Space(space) if space.base() == Space::Shared);
        let mut global = (!is_shared).then(|| lock(&self.grid.messages));
        let unchanged = self.active & !body(self)?;
        if access.kind != Kind::Write && unchanged != 0 {
            self.poll(unchanged, access.memory, addresses[first_lane(unchanged)]);
        }
        if !self.is_checked() {
            return Ok(());
        }
        let mut shared = std::mem::take(&mut self.common.messages);
        let has_news =
            !(shared.is_empty() && global.as_ref().is_none_or(|global| global.is_empty()));
        if has_news || releases(sem) || !self.fenced().is(&Clock::default()) {
            for (address, lanes) in by_value(self.active, |lane| addresses[lane]) {
                match (self.in_cluster(access.memory, address), &mut global) {
                    (None, Some(global)) => self.communicate(global, address, lanes, access, sem),
                    (key, _) => {
                        self.communicate(&mut shared, key.unwrap_or(address), lanes, access, sem)
                    }
                }
            }
        }
        self.common.messages = shared;
        Ok(())
    }

    fn communicate(
        &mut self,
        messages: &mut Messages,
        address: u64,
        lanes: u32,
        access: Access,
        sem: Sem,
    ) {
        let (homes, levels) =
            ([self.block(), self.common.first_block, 0], access.strength as usize);
        for level in (0..levels).filter(|_| access.kind != Kind::Write) {
            match messages.at(address, homes, level) {
                Some(message) if acquires(sem) => self.state.order.learn(lanes, message),
                Some(message) => {
                    self.state.order.change(lanes, |known| known.observed[level].join(message))
                }
                None => {}
            }
        }
        if access.kind != Kind::Read {
            if releases(sem) {
                messages.post(address, homes, &vec![self.publish(lanes); levels]);
            }
            self.state
                .order
                .classes(lanes)
                .for_each(|(_, known)| messages.post(address, homes, &known.released[..levels]));
        }
    }

    pub(crate) fn commit_copies(&mut self, is_bulk: bool) {
        if self.is_checked() {
            self.state.pending.groups[usize::from(is_bulk)]
                .push((self.active, self.common.pass_time()));
        }
    }

    /// Each lane waits until at most `left` of its groups are pending, and learns the work of these engines.
    pub(crate) fn wait_for_copies(&mut self, engines: &[Engine], left: u64) {
        let groups = &mut self.state.pending.groups[usize::from(engines != [Engine::Copies])];
        let mut times = [0; 32];
        for lane in each_lane(self.active) {
            let mut own = groups.iter().rev().filter(|(lanes, _)| lanes >> lane & 1 != 0);
            times[lane] = own.nth(left as usize).map_or(0, |(_, time)| *time);
        }
        // The newest group that is complete stays, since a wait for its reads may come before one for its writes.
        groups.retain_mut(|(lanes, time)| {
            each_lane(*lanes)
                .filter(|lane| times[*lane] > *time)
                .for_each(|lane| *lanes &= !(1 << lane));
            *lanes != 0
        });
        for lane in each_lane(self.active).filter(|lane| times[*lane] > 0) {
            for engine in engines {
                let own = Clock::of_agent(self.block(), self.agent(*engine, lane), times[lane]);
                self.state.order.change(1 << lane, |known| known.clock.join(&own));
            }
        }
    }

    /// A product has started. Until it is waited for, it owns its results, and its factors must stay as they are.
    pub(crate) fn lend(&mut self, results: &[Slot], factors: &[Slot]) {
        if self.is_checked() {
            let (taints, loan) =
                (&mut self.state.registers.taints, Some((self.pc, self.common.now)));
            self.state.pending.last_product = self.common.now;
            results.iter().for_each(|slot| taints[slot.index()].pending = loan);
            factors.iter().for_each(|slot| taints[slot.index()].held = loan);
        }
    }

    pub(crate) fn commit_products(&mut self) {
        let (now, warps, index) =
            (self.common.pass_time(), self.grid.warps as usize, self.state.index);
        self.common.has_changed = true;
        let commits = &mut self.own_block().commits;
        commits.resize(warps.next_multiple_of(4), Vec::new());
        commits[index].push(now);
    }

    /// A product is the work of four warps, so a group is complete only when all of them have committed it.
    pub(crate) fn wait_for_products(&mut self, left: u64) {
        let (index, block) = (self.state.index, self.block());
        let commits = &self.common.blocks[self.state.rank].commits;
        let Some(group) =
            commits.get(index).and_then(|own| own.len().checked_sub(left as usize + 1))
        else {
            return;
        };
        let times: Option<Vec<u32>> =
            commits[index / 4 * 4..][..4].iter().map(|each| each.get(group).copied()).collect();
        let Some(times) = times else {
            return self
                .retry(self.active, "the other warps of its group to commit their products");
        };
        self.state.pending.products_done = self.state.pending.products_done.max(times[index % 4]);
        for (warp, time) in (index / 4 * 4..).zip(times).filter(|_| self.grid.is_checked) {
            self.state.order.learn(
                self.active,
                &Clock::of_agent(block, Agent::new(Engine::Products, 32 * warp), time),
            );
        }
    }
}
