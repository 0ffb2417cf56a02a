//! Exchanges within a warp.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::instructions::arithmetic::Extreme;
use crate::instructions::prelude::*;
use crate::machine::lanes::{each_lane, first_lane};
use crate::program::decoder::Described;
use crate::program::step::{Action, Exchange, Exchanged};

list!(Shfl Vote Match Redux Elect Activemask BarWarpSync);

/// Instructions with one `key` can meet. `each` gives a lane its two results, and whether the first is undefined.
fn exchange(
    step: &mut Decoder<'_>,
    key: impl Hash,
    members: Option<&Operand>,
    value: Slot,
    results: [Slot; 2],
    each: impl Fn(&Warp<'_>, &Exchanged, usize) -> ([u64; 2], bool) + Send + Sync + 'static,
) -> Meaning {
    let finish = move |warp: &mut Warp<'_>, all: &Exchanged| {
        let mut undefined = 0;
        for lane in warp.lanes() {
            let (values, is_undefined) = each(warp, all, lane);
            results.iter().zip(values).for_each(|(slot, value)| warp.set(*slot, lane, value));
            undefined |= u32::from(is_undefined) << lane;
        }
        warp.state.registers.mark(results[0], warp.active, undefined, all.origin);
        warp.mark(results[1], 0);
    };
    step.spread = Spread::Own;
    let members = members.map(|members| step.input(members)).transpose()?;
    Ok(Described(Action::Exchange(Box::new(Exchange {
        key: FxBuildHasher.hash_one(key),
        members,
        value,
        finish: Box::new(finish),
    }))))
}

impl Exchanged {
    fn lanes_where(&self, test: impl Fn(u64) -> bool) -> u32 {
        crate::machine::registers::lanes_where(&self.values, test) & self.lanes
    }
}

impl Execute for Shfl {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (mode, [a, b, c], results) = (
            self.mode,
            step.slots([&self.a, &self.b, &self.c])?,
            [step.output(&self.d)?, step.output_or_sink(&self.p)?],
        );
        exchange(step, (0, mode), self.membermask.as_ref(), a, results, move |warp, all, lane| {
            let (own, b, c) =
                (lane as i32, warp.get(b, lane) as i32 & 31, warp.get(c, lane) as i32);
            let segment = c >> 8 & 31;
            let bound = own & segment | c & 31 & !segment;
            let source = match mode {
                ShflMode::Up => own - b,
                ShflMode::Down => own + b,
                ShflMode::Bfly => own ^ b,
                _ => own & segment | b & !segment,
            };
            let is_in_range = if mode == ShflMode::Up { source >= bound } else { source <= bound };
            let source = if is_in_range { source as usize } else { lane };
            (
                [all.values[source], is_in_range.into()],
                (all.undefined | !all.lanes) >> source & 1 != 0,
            )
        })
    }
}

impl Execute for Vote {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (mode, a, d) = (self.mode, step.input(&self.a)?, step.output(&self.d)?);
        exchange(step, (1, mode), self.membermask.as_ref(), a, [d, Slot::SINK], move |_, all, _| {
            let ballot = all.lanes_where(|value| value & 1 != 0);
            let result = match mode {
                VoteMode::All => (ballot == all.lanes).into(),
                VoteMode::Any => (ballot != 0).into(),
                VoteMode::Uni => (ballot == 0 || ballot == all.lanes).into(),
                _ => ballot.into(),
            };
            ([result, 0], all.undefined == all.lanes)
        })
    }
}

impl Execute for Match {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (mode, mask, a, results) = (
            self.mode,
            Int::of(self.ty).mask,
            step.input(&self.a)?,
            [step.output(&self.d)?, step.output_or_sink(&self.p)?],
        );
        exchange(step, (2, mode, mask), Some(&self.membermask), a, results, move |_, all, lane| {
            let alike = all.lanes_where(|value| (value ^ all.values[lane]) & mask == 0);
            let result = if mode == MatchMode::Any || alike == all.lanes { alike } else { 0 };
            ([result.into(), (alike == all.lanes).into()], all.undefined >> lane & 1 != 0)
        })
    }
}

impl Execute for Redux {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { op, ty, nan, abs, .. } = *self;
        let (src, dst) = (step.input(&self.src)?, step.output(&self.dst)?);
        let (update, float, extreme) = (
            super::super::memory::Update::new(op, ty, true),
            Float::of(ty),
            Extreme { is_max: op == Op::Max, nan, abs },
        );
        exchange(
            step,
            (3, op, ty, nan, abs),
            Some(&self.membermask),
            src,
            [dst, Slot::SINK],
            move |_, all, _| {
                let values = each_lane(all.lanes).map(|lane| all.values[lane]);
                let result = match float {
                    Some(float) => values
                        .map(|bits| float.read(bits))
                        .map(|each| extreme.of(each, each))
                        .reduce(|a, b| extreme.of(a, b))
                        .map(|result| float.write(result)),
                    None => values.reduce(|a, b| update.apply(a, b, 0, false)),
                };
                ([result.unwrap_or(0), 0], all.undefined != 0)
            },
        )
    }
}

impl Execute for Elect {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let results = [step.output(&self.d)?, step.output(&self.p)?];
        exchange(step, 4, Some(&self.membermask), Slot::ZERO, results, |_, all, lane| {
            ([first_lane(all.lanes) as u64, (lane == first_lane(all.lanes)).into()], false)
        })
    }
}

impl Execute for Activemask {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let d = step.output(&self.d)?;
        exchange(step, 5, None, Slot::ZERO, [d, Slot::SINK], |_, all, _| {
            ([all.lanes.into(), 0], false)
        })
    }
}

impl Execute for BarWarpSync {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (members, finish) = (
            Some(step.input(&self.membermask)?),
            Box::new(|warp: &mut Warp<'_>, all: &Exchanged| warp.order_lanes(all.lanes)),
        );
        Ok(Described(Action::Exchange(Box::new(Exchange {
            key: 0,
            members,
            value: Slot::ZERO,
            finish,
        }))))
    }
}
