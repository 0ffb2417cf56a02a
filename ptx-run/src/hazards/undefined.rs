//! Which registers hold a value that was never written, or that an unfinished operation still owns.

use crate::machine::registers::Registers;
use crate::program::operands::Slot;
use crate::program::step::Step;

/// How an undefined source affects the results of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spread {
    /// Any such source spoils them.
    Any,
    /// The same, and the step only moves its source.
    Copy,
    /// The step picks bits or elements, so they are undefined only if all sources are.
    All,
    /// The third of these chooses between the first two.
    Select([Slot; 3]),
    /// The sources are predicates, and a defined one with this value settles the result.
    Logic(u32),
    /// The sources and the results are the parts of one value. A result is undefined if all that it is made of is.
    Parts,
    /// The step marks its results itself.
    Own,
}

/// What is known of one row of registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Taint {
    /// The lanes whose value is undefined.
    pub(crate) undefined: u32,
    /// Where such a value came from: the step that loaded it, or the first that read an unset register.
    pub(crate) origin: Option<u32>,
    /// The step of an asynchronous operation that has yet to write it, and the time of that.
    pub(crate) pending: Option<(u32, u32)>,
    /// The same for one that has yet to read it.
    pub(crate) held: Option<(u32, u32)>,
    /// Whether an undefined value in it has been computed with, and not only moved, as padding is.
    pub(crate) is_computed: bool,
}

impl Registers {
    /// The lanes in which a slot is undefined. None are, if that is not followed.
    #[inline]
    pub(crate) fn undefined(&self, slot: Slot) -> u32 {
        self.taints.get(slot.index()).map_or(0, |taint| taint.undefined)
    }

    #[inline]
    pub(crate) fn mark(&mut self, slot: Slot, lanes: u32, undefined: u32, origin: u32) {
        if let Some(taint) = self.taints.get_mut(slot.index()) {
            taint.undefined = taint.undefined & !lanes | undefined & lanes;
            if undefined & lanes != 0 {
                (taint.origin, taint.is_computed) = (Some(origin), false);
            }
        }
    }

    /// A register of a function that starts holds nothing.
    pub(crate) fn forget(&mut self, slot: Slot, lanes: u32) {
        let taint = &mut self.taints[slot.index()];
        (taint.undefined, taint.origin, taint.is_computed) = (taint.undefined | lanes, None, false);
    }

    /// Where the value of an undefined slot came from, if step `now` is not the first to read it.
    pub(crate) fn origin(&self, slot: Slot, now: u32) -> u32 {
        self.taints[slot.index()].origin.unwrap_or(now)
    }

    /// The lanes in which an element of a vector is padding: undefined but only moved, and beside a defined one.
    pub(crate) fn padding(&self, slot: Slot, vector: &[Slot]) -> u32 {
        match self
            .taints
            .get(slot.index())
            .filter(|taint| taint.undefined != 0 && !taint.is_computed)
        {
            Some(taint) => {
                vector.iter().fold(0, |any, each| any | !self.undefined(*each)) & taint.undefined
            }
            None => 0,
        }
    }

    /// Marks the results of a step that is about to run.
    #[inline(always)]
    pub(crate) fn spread(&mut self, step: &Step, pc: u32, lanes: u32) {
        if step.spread == Spread::Own {
            return;
        }
        match step.reads.iter().fold(0, |all, slot| all | self.taints[slot.index()].undefined)
            & lanes
        {
            0 => step.writes.iter().for_each(|slot| self.taints[slot.index()].undefined &= !lanes),
            any => self.spread_undefined(step, pc, lanes, any),
        }
    }

    fn spread_undefined(&mut self, step: &Step, pc: u32, lanes: u32, any: u32) {
        let all_of =
            |slots: &[Slot]| slots.iter().fold(any, |all, slot| all & self.undefined(*slot));
        let of_result = |at: usize| match step.spread {
            Spread::All => all_of(&step.reads),
            Spread::Select([a, b, choice]) => {
                let chosen = self.true_lanes(choice);
                self.undefined(choice) | self.undefined(a) & chosen | self.undefined(b) & !chosen
            }
            Spread::Logic(value) => {
                let settled = |slot: &Slot| {
                    (self.true_lanes(*slot) ^ value.wrapping_sub(1)) & !self.undefined(*slot)
                };
                step.reads.iter().fold(any, |all, slot| all & !settled(slot))
            }
            Spread::Parts => {
                let (sources, results) = (step.reads.len(), step.writes.len());
                all_of(&step.reads[at * sources / results..((at + 1) * sources).div_ceil(results)])
            }
            _ => any,
        };
        let marks: Vec<u32> = (0..step.writes.len()).map(of_result).collect();
        let culprit = step.reads.iter().find(|slot| {
            self.undefined(**slot) & marks.iter().fold(0, |all, each| all | each) & lanes != 0
        });
        let origin = culprit.map_or(pc, |slot| self.origin(*slot, pc));
        let is_moved = matches!(step.spread, Spread::Copy | Spread::Parts);
        let is_computed =
            !is_moved || culprit.is_some_and(|slot| self.taints[slot.index()].is_computed);
        for (slot, undefined) in step.writes.iter().zip(marks) {
            self.mark(*slot, lanes, undefined, origin);
            self.taints[slot.index()].is_computed |= is_computed && undefined & lanes != 0;
        }
    }

    /// The step of an operation after time `done` that still owns a register of this step. A plain move only passes
    /// that on, since ptxas gives both its registers one place.
    pub(crate) fn owner(&mut self, step: &Step, done: u32) -> Option<u32> {
        let pending =
            |slot: &Slot| self.taints[slot.index()].pending.filter(|(_, time)| *time > done);
        if let (Spread::Copy | Spread::Parts, Some(from)) =
            (step.spread, step.reads.iter().find_map(pending))
        {
            step.writes.iter().for_each(|to| self.taints[to.index()].pending = Some(from));
            return None;
        }
        let held = |slot: &Slot| self.taints[slot.index()].held.filter(|(_, time)| *time > done);
        let owner = step.reads.iter().chain(&step.writes).find_map(pending);
        owner.or_else(|| step.writes.iter().find_map(held)).map(|(owner, _)| owner)
    }
}
