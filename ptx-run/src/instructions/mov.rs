//! Moves, addresses and the stack.

use crate::instructions::prelude::*;
use crate::machine::lanes::each_lane;
use crate::memory::windows::{self, RANK_SHIFT};
use crate::program::decoder::Described;
use crate::program::step::Action;

list!(Mov Cvta Isspacep Mapa Getctarank Stacksave Stackrestore Alloca);

impl Execute for Mov {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (sources, results) = (step.inputs(&self.a)?, step.outputs(&self.d)?);
        if let (&[a], &[d]) = (&sources[..], &results[..]) {
            step.spread = Spread::Copy;
            return step.map([d], [a], |a| a);
        }
        // A vector, or parts that are packed or unpacked. Each side is the same row of bits, cut in its own way.
        let total = self.ty.bits() * self.vec.map_or(1, |vec| vec.elements());
        let (from, to) = (total / sources.len() as u32, total / results.len() as u32);
        step.spread = Spread::Parts;
        (step.reads, step.writes) = (sources.clone(), results.clone());
        Ok(Described(Action::Compute(Box::new(move |rows, lanes| {
            for lane in each_lane(lanes) {
                let all = sources.iter().rev().fold(0, |all: u128, slot| {
                    all.unbounded_shl(from) | u128::from(rows[*slot][lane] & low_bits(from))
                });
                (0..)
                    .zip(&results)
                    .for_each(|(at, slot)| rows[*slot][lane] = (all >> (at * to)) as u64);
            }
        }))))
    }
}

impl Execute for Cvta {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.ty == Type::U32, "a generic address of 32 bits")])?;
        let base = if self.to {
            windows::base(self.space).wrapping_neg()
        } else {
            windows::base(self.space)
        };
        step.depends_on_machine();
        step.unary(&self.p, &self.a, move |a: u64| a.wrapping_add(base))
    }
}

impl Execute for Isspacep {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (space, a, p) = (self.space, step.input(&self.a)?, step.output(&self.p)?);
        per_lane(step, p, move |warp, lane| {
            let (actual, offset) =
                crate::machine::locate::split(Memory::Generic, warp.get(a, lane));
            Ok(u64::from(match space {
                Space::Shared | Space::SharedCta => {
                    actual == Space::SharedCluster && warp.rank_of(offset).0 == warp.state.rank
                }
                // The window of a kernel's parameters lies within the global one.
                Space::Global => matches!(actual, Space::Global | Space::ParamEntry),
                _ => actual.base() == space.base(),
            }))
        })
    }
}

/// A result that depends on more than registers.
fn per_lane(
    step: &mut Decoder<'_>,
    d: Slot,
    compute: impl Fn(&mut Warp<'_>, usize) -> Result<u64, Fault> + Send + Sync + 'static,
) -> Meaning {
    step.run(move |warp| {
        warp.lanes().try_for_each(|lane| compute(warp, lane).map(|value| warp.set(d, lane, value)))
    })
}

impl Execute for Mapa {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let ([a, b], d) = (step.slots([&self.a, &self.b])?, step.output(&self.d)?);
        per_lane(step, d, move |warp, lane| {
            let rank = u64::from(warp.get(b, lane) as u32).min(0xFE);
            let bits = if rank == warp.state.rank as u64 { 0 } else { rank + 1 };
            Ok(warp.get(a, lane) & !(0xFF << RANK_SHIFT) | bits << RANK_SHIFT)
        })
    }
}

impl Execute for Getctarank {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (a, d) = (step.input(&self.a)?, step.output(&self.d)?);
        per_lane(step, d, move |warp, lane| {
            Ok(warp.rank_of(warp.get(a, lane) & low_bits(32)).0 as u64)
        })
    }
}

impl Execute for Stacksave {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let d = step.output(&self.d)?;
        per_lane(step, d, |warp, lane| warp.stack_top(lane))
    }
}

impl Execute for Stackrestore {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (a, mask) = (step.input(&self.a)?, Int::of(self.ty).mask);
        step.run(move |warp| {
            alone(warp, |warp, lane| warp.restore_stack(lane, setting(warp, a, lane)? & mask))
        })
    }
}

impl Execute for Alloca {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let align = self.align.as_ref().map_or(Ok(8), |align| step.constant(align))?.max(8);
        let (size, mask, d) =
            (step.input(&self.size)?, Int::of(self.ty).mask, step.output(&self.ptr)?);
        per_lane(step, d, move |warp, lane| {
            warp.alloca(lane, setting(warp, size, lane)? & mask, align)
        })
    }
}
