//! One turn of a warp: it runs until all its lanes have exited, wait or have yielded.

use ptx_instructions::Code;

use super::context::Warp;
use super::fault::Fault;
use super::lanes::{Group, State, by_value, first_lane};
use super::registers::vectorised;
use crate::host::observer::StepEvent;
use crate::program::step::{Action, Step};

impl Warp<'_> {
    pub(super) fn turn(&mut self) -> Result<(), Fault> {
        while let Some(Group { pc, lanes, .. }) = self.state.groups.take(State::Yielded) {
            self.state.groups.place(State::Ready, pc, lanes);
        }
        vectorised(
            #[inline(always)]
            || {
                while let Some(Group { pc, lanes, .. }) = self.state.groups.take(State::Ready) {
                    self.advance(pc, lanes)?;
                }
                Ok(())
            },
        )
    }

    /// Runs some lanes until they part, wait, or catch up with others.
    #[inline(always)]
    fn advance(&mut self, mut pc: u32, all: u32) -> Result<(), Fault> {
        let (steps, limit) =
            (&self.grid.code.steps, self.state.groups.next_step().unwrap_or(u32::MAX));
        let (is_checked, is_watched) =
            (self.is_checked(), self.observer.is_some() || self.common.seen.is_some());
        while pc < limit {
            let step = &steps[pc as usize];
            let lanes = match step.guard {
                Some((slot, is_negated)) => {
                    all & (self.state.registers.true_lanes(slot)
                        ^ u32::from(is_negated).wrapping_neg())
                }
                None => all,
            };
            (self.pc, self.active) = (pc, lanes);
            if is_checked {
                self.check(step, all)?;
            }
            if is_watched {
                self.watch(step);
            }
            pc += 1;
            let (taken, target) = match &step.action {
                _ if lanes == 0 => continue,
                Action::Compute(compute) => {
                    compute(&mut self.state.registers.rows, lanes);
                    continue;
                }
                Action::Branch(target) => (lanes, *target),
                Action::Run(run) => {
                    run(self)?;
                    std::mem::take(&mut self.diverted)
                }
                Action::Together(run) if lanes == self.state.live => {
                    run(self)?;
                    std::mem::take(&mut self.diverted)
                }
                Action::Barrier(barrier) if lanes == self.state.live => {
                    return self.arrive(barrier, Some(self.pc));
                }
                action => {
                    self.state.groups.place(State::Ready, pc, all & !lanes);
                    return self.leave(action);
                }
            };
            if taken != 0 {
                let state = self.jump(taken, target);
                if taken != all || state != State::Ready {
                    self.state.groups.place(state, target, taken);
                    self.state.groups.place(State::Ready, pc, all & !taken);
                    return Ok(());
                }
                pc = target;
            }
        }
        self.state.groups.place(State::Ready, pc, all);
        Ok(())
    }

    /// Whether lanes go on after a jump. Those that wait in a loop yield, and now and then all do.
    #[inline(always)]
    pub(super) fn jump(&mut self, lanes: u32, target: u32) -> State {
        let polls = &mut self.state.polls;
        if target > self.pc {
            return State::Ready;
        }
        polls.jumps = polls.jumps.wrapping_add(1);
        if polls.lanes & lanes == 0 && polls.jumps != 0 {
            return State::Ready;
        }
        polls.last = polls.last.filter(|_| polls.lanes & lanes != 0);
        (polls.lanes, self.common.has_yielded) = (polls.lanes & !lanes, true);
        State::Yielded
    }

    /// A step after which the lanes may be anywhere.
    fn leave(&mut self, action: &Action) -> Result<(), Fault> {
        match action {
            Action::Table(index, targets) => {
                self.require_defined(*index, "decides a branch")?;
                let row = *self.row(*index);
                for (index, lanes) in by_value(self.active, |lane| row[lane] as u32) {
                    let beyond = || {
                        Fault::new(
                            Code::OutOfBounds,
                            first_lane(lanes),
                            format!(
                                "index {index} is beyond the {} labels of the list",
                                targets.len()
                            ),
                        )
                    };
                    let target = *targets.get(index as usize).ok_or_else(beyond)?;
                    let state = self.jump(lanes, target);
                    self.state.groups.place(state, target, lanes);
                }
                Ok(())
            }
            Action::Call(call) => self.call(call),
            Action::Return => self.return_to_callers(),
            Action::Exit => self.exit(self.active),
            Action::Unsupported(message) => Err(Fault::new(Code::CannotRun, self.first(), message)),
            _ => self.gather(),
        }
    }

    /// Follows undefined values, and registers that are still being written, through a step that is about to run.
    #[inline(always)]
    fn check(&mut self, step: &Step, all: u32) -> Result<(), Fault> {
        if let Some(done) = self
            .state
            .pending
            .unfinished_products()
            .filter(|_| !step.is_product && self.active != 0)
            && let Some(owner) = self.state.registers.owner(step, done)
        {
            let fault = Fault::new(
                Code::Race,
                self.first(),
                "this uses a register that an asynchronous product is not done with",
            );
            return Err(fault
                .with_related(self.span_of(owner), "the product starts here")
                .with_help("commit its group, and wait for that with `wgmma.wait_group` first"));
        }
        self.state.registers.spread(step, self.pc, self.active);
        match step.guard.map(|(guard, _)| (guard, self.state.registers.undefined(guard) & all)) {
            Some((guard, unsure)) if unsure != 0 => {
                let origin = self.state.registers.origin(guard, self.pc);
                let Action::Compute(_) = step.action else {
                    return Err(self.undefined(unsure, origin, "decides whether this runs"));
                };
                step.writes
                    .iter()
                    .for_each(|slot| self.state.registers.mark(*slot, unsure, unsure, origin));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn watch(&mut self, step: &Step) {
        self.common.seen.iter_mut().for_each(|seen| _ = seen.insert(self.pc));
        let first = self.observer.as_ref().filter(|_| !step.is_preparation).map(|_| self.thread(0));
        if let Some((observer, first)) = self.observer.as_mut().zip(first) {
            observer.step(&StepEvent {
                instruction: step.instruction as usize,
                span: step.span,
                first,
                lanes: self.active,
            });
        }
    }
}
