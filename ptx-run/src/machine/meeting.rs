//! Steps that the lanes of a warp take together.

use ptx_instructions::Code;

use super::context::Warp;
use super::fault::Fault;
use super::lanes::{Group, State, by_value, each_lane, first_lane};
use crate::program::step::{Action, Exchange, Exchanged};

impl<'a> Warp<'a> {
    pub(super) fn action_at(&self, pc: u32) -> &'a Action {
        &self.grid.code.steps[pc as usize].action
    }

    /// The active lanes wait at their step for the others that it needs.
    pub(super) fn gather(&mut self) -> Result<(), Fault> {
        if let Action::Exchange(exchange) = self.action_at(self.pc) {
            let Some(members) = exchange.members else {
                self.state.groups.place(State::Gathering, self.pc, self.active);
                self.exchange(self.active);
                return Ok(());
            };
            self.require_defined(members, "is the mask of lanes")?;
            if let Some(lane) = self.lanes().find(|lane| self.get(members, *lane) >> lane & 1 == 0)
            {
                let message = format!(
                    "the mask {:#010x} does not name lane {lane}, which runs this",
                    self.get(members, lane) as u32
                );
                return Err(Fault::new(Code::Divergence, lane, message));
            }
        }
        self.state.groups.place(State::Gathering, self.pc, self.active);
        self.settle()
    }

    /// Runs each step for which all lanes have gathered.
    pub(super) fn settle(&mut self) -> Result<(), Fault> {
        let Some(first) = self.state.groups.having(State::Gathering).next() else { return Ok(()) };
        (self.pc, self.active) = (first.pc, first.lanes);
        match self.action_at(first.pc) {
            Action::Together(run) if first.lanes == self.state.live => {
                self.state.groups.remove(first.lanes);
                run(self)?;
                let (taken, target) = std::mem::take(&mut self.diverted);
                let state = if taken == 0 { State::Ready } else { self.jump(taken, target) };
                self.state.groups.place(state, target, taken);
                self.state.groups.place(State::Ready, first.pc + 1, first.lanes & !taken);
            }
            Action::Barrier(barrier) if self.is_all_at_barrier(first) => {
                self.arrive(barrier, None)?
            }
            _ => self.settle_exchanges(),
        }
        Ok(())
    }

    /// Whether the whole warp is at one barrier. Only one that is not aligned may have several copies.
    fn is_all_at_barrier(&self, first: Group) -> bool {
        let number = |group: Group| match self.action_at(group.pc) {
            Action::Barrier(barrier) if !barrier.is_aligned && group.state == State::Gathering => {
                Some(self.get(barrier.number, first_lane(group.lanes)) as u32)
            }
            _ => None,
        };
        let lanes = self.state.groups.0.iter().filter(|group| {
            group.lanes == first.lanes
                || number(**group).is_some_and(|own| Some(own) == number(first))
        });
        lanes.fold(0, |all, group| all | group.lanes) == self.state.live
    }

    fn exchanges(&self) -> impl Iterator<Item = (Group, &'a Exchange)> {
        self.state.groups.having(State::Gathering).filter_map(|group| {
            match self.action_at(group.pc) {
                Action::Exchange(exchange) => Some((group, &**exchange)),
                _ => None,
            }
        })
    }

    fn settle_exchanges(&mut self) {
        let (mut wishes, mut waiting) = ([(0, 0); 32], 0);
        for (group, exchange) in self.exchanges() {
            waiting |= group.lanes;
            for lane in each_lane(group.lanes) {
                wishes[lane] = (
                    exchange.key,
                    exchange.members.map_or(0, |members| self.get(members, lane) as u32),
                );
            }
        }
        for ((_, members), lanes) in by_value(waiting, |lane| wishes[lane]) {
            if members & self.state.live == lanes {
                self.exchange(lanes);
            }
        }
    }

    fn exchange(&mut self, lanes: u32) {
        // A meeting of fewer lanes does not make the whole warp's worthless.
        if lanes == self.state.live || self.state.pending.meeting.1 != self.state.live {
            self.state.pending.meeting = (self.first_thread(), lanes, self.common.pass_time());
        }
        let mut exchanged = Exchanged { values: [0; 32], lanes, undefined: 0, origin: self.pc };
        for (group, exchange) in self.exchanges() {
            each_lane(group.lanes & lanes)
                .for_each(|lane| exchanged.values[lane] = self.get(exchange.value, lane));
            let undefined = self.state.registers.undefined(exchange.value) & group.lanes & lanes;
            if undefined != 0 {
                exchanged.undefined |= undefined;
                exchanged.origin = self.state.registers.origin(exchange.value, group.pc);
            }
        }
        while let Some((group, exchange)) =
            { self.exchanges().find(|(group, _)| group.lanes & lanes != 0) }
        {
            (self.pc, self.active) = (group.pc, group.lanes & lanes);
            (exchange.finish)(self, &exchanged);
            self.state.groups.remove(self.active);
            self.state.groups.place(State::Ready, group.pc + 1, self.active);
        }
    }

    /// These lanes end. Nothing waits for them any longer.
    pub(super) fn exit(&mut self, lanes: u32) -> Result<(), Fault> {
        self.state.live &= !lanes;
        self.leave_barriers(lanes);
        self.settle()
    }
}
