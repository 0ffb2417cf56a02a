//! Comparing and choosing.

use std::cmp::Ordering;

use ptx_instructions::Comparison;

use crate::Scalar;
use crate::instructions::prelude::*;

list!(Set SetPacked Setp Selp Slct);

/// A comparison of one element.
#[derive(Clone, Copy)]
struct Test {
    cmp: Comparison,
    int: Int,
    float: Option<Float>,
    op: Option<Op>,
}

impl Test {
    fn new(cmp: Comparison, ty: Type, ftz: bool, op: Option<Op>) -> Self {
        Self {
            cmp,
            int: Int::of(ty),
            float: Float::of(ty).map(|float| float.with(None, ftz, false)),
            op,
        }
    }

    fn holds(self, a: u64, b: u64) -> bool {
        self.cmp.holds(match self.float {
            Some(float) => float.read(a).partial_cmp(&float.read(b)),
            None => Some(self.int.key(a).cmp(&self.int.key(b))),
        })
    }

    fn combine(self, result: bool, c: u64) -> bool {
        match self.op {
            None => result,
            Some(Op::And) => result & bool::from_bits(c),
            Some(Op::Or) => result | bool::from_bits(c),
            Some(_) => result ^ bool::from_bits(c),
        }
    }
}

impl Execute for Set {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (test, count) =
            (Test::new(self.cmp, self.atype, self.ftz, self.op), self.atype.lanes());
        let yes = Float::of(self.dtype).map_or(u64::MAX, |float| float.write(1.0));
        let ([a, b], c, d) =
            (step.slots([&self.a, &self.b])?, step.input_or_zero(&self.c)?, step.output(&self.d)?);
        step.each_of(
            d,
            [a, b, c],
            Box::new(move |[a, b, c]| {
                packed(count, 16, [a, b], |[a, b]| {
                    yes * u64::from(test.combine(test.holds(a, b), c))
                })
            }),
        )
    }
}

impl Execute for SetPacked {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (test, count) = (Test::new(self.cmp, self.ty, false, None), self.ty.lanes());
        step.each(&self.d, [&self.a, &self.b], move |sources| {
            packed(count, test.int.bits, sources, |[a, b]| {
                u64::from(test.holds(a, b)).wrapping_neg()
            })
        })
    }
}

impl Execute for Setp {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (test, is_pair) =
            (Test::new(self.cmp, self.ty, self.ftz, self.op), self.ty.lanes() == 2);
        // Masks, and not booleans, keep the loop in vectors of one width.
        let mask = |holds: bool| u64::from(holds).wrapping_neg();
        let [less, equal, greater, unordered] =
            [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None]
                .map(|order| mask(self.cmp.holds(order)));
        let (is_simple, sources) = (self.op.is_none() && self.q.is_none(), [&self.a, &self.b]);
        match test.float {
            None if is_simple => step.binary(&self.p, sources, move |a: u64, b: u64| {
                let (a, b) = (test.int.key(a), test.int.key(b));
                equal ^ mask(a < b) & (less ^ equal) ^ mask(a > b) & (greater ^ equal)
            }),
            Some(float) if is_simple && float.is_plain(Type::F32) => {
                step.binary(&self.p, sources, move |a: f32, b: f32| {
                    let flips = |holds: bool, result: u64| {
                        u32::from(holds).wrapping_neg() & (result ^ unordered) as u32
                    };
                    unordered as u32
                        ^ flips(a < b, less)
                        ^ flips(a == b, equal)
                        ^ flips(a > b, greater)
                })
            }
            _ => {
                let ([a, b], c, results) = (
                    step.slots(sources)?,
                    step.input_or_zero(&self.c)?,
                    [step.output(&self.p)?, step.output_or_sink(&self.q)?],
                );
                step.map(results, [a, b, c], move |[a, b, c]| {
                    let first = test.holds(a, b);
                    [first, if is_pair { test.holds(a >> 16, b >> 16) } else { !first }]
                        .map(|result| test.combine(result, c).into())
                })
            }
        }
    }
}

impl Execute for Selp {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (sources, d) = (step.slots([&self.a, &self.b, &self.c])?, step.output(&self.d)?);
        step.spread = Spread::Select(sources);
        step.map([d], sources, |[a, b, c]| [if c & 1 != 0 { a } else { b }])
    }
}

impl Execute for Slct {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let test = Test::new(Comparison::Ge, self.ctype, self.ftz, None);
        step.spread = Spread::All;
        step.each(
            &self.d,
            [&self.a, &self.b, &self.c],
            move |[a, b, c]| if test.holds(c, 0) { a } else { b },
        )
    }
}
