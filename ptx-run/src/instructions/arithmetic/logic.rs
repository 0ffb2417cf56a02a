//! Logic and shifts.

use crate::instructions::prelude::*;

list!(And Or Xor Not Cnot Lop3 Shf Shl Shr);

/// Of predicates, one defined source with this value settles the result. Of bits, one defined register gives some of
/// them, as when a compiler puts a value beside padding.
fn settled_by(value: u32, ty: Type) -> Spread {
    if ty == Type::Pred { Spread::Logic(value) } else { Spread::All }
}

impl Execute for And {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.spread = settled_by(0, self.ty);
        step.binary(&self.d, [&self.a, &self.b], |a: u64, b: u64| a & b)
    }
}

impl Execute for Or {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.spread = settled_by(1, self.ty);
        step.binary(&self.d, [&self.a, &self.b], |a: u64, b: u64| a | b)
    }
}

impl Execute for Xor {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.binary(&self.d, [&self.a, &self.b], |a: u64, b: u64| a ^ b)
    }
}

impl Execute for Not {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.unary(&self.d, &self.a, |a: u64| !a)
    }
}

impl Execute for Cnot {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let mask = Int::of(self.ty).mask;
        step.each(&self.d, [&self.a], move |[a]| (a & mask == 0).into())
    }
}

impl Execute for Lop3 {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (table, [a, b, c], q) = (
            step.constant(&self.lut)?,
            step.slots([&self.a, &self.b, &self.c])?,
            step.input_or_zero(&self.q)?,
        );
        let (results, is_and) =
            ([step.output(&self.d)?, step.output_or_sink(&self.p)?], self.op == Some(Op::And));
        step.spread = Spread::All;
        step.map(results, [a, b, c, q], move |[a, b, c, q]| {
            let pick =
                |choice: u64, if_clear: u64, if_set: u64| choice & if_set | !choice & if_clear;
            let row = |at: u32| {
                pick(c, (table >> at & 1).wrapping_neg(), (table >> (at + 1) & 1).wrapping_neg())
            };
            let d = pick(a, pick(b, row(0), row(2)), pick(b, row(4), row(6)));
            let is_set = u64::from(d as u32 != 0);
            [d, if is_and { is_set & q } else { is_set | q }]
        })
    }
}

impl Execute for Shf {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (clamps, is_left) = (self.mode == Clamp::Clamp, self.direction == ShfDirection::L);
        step.ternary(&self.d, [&self.a, &self.b, &self.c], move |a: u32, b: u32, c: u32| {
            let count = if clamps { c.min(32) } else { c % 32 };
            (u64::from(b) << 32 | u64::from(a)) >> if is_left { 32 - count } else { count }
        })
    }
}

impl Execute for Shl {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        step.binary(&self.d, [&self.a, &self.b], |a: u64, b: u32| a.unbounded_shl(b))
    }
}

impl Execute for Shr {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let int = Int::of(self.ty);
        step.binary(&self.d, [&self.a, &self.b], move |a: u64, b: u32| {
            let signs = (int.extend(a) >> 63 & u64::from(int.is_signed())).wrapping_neg();
            (int.extend(a) ^ signs).unbounded_shr(b) ^ signs
        })
    }
}
