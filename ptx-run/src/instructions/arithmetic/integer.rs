//! Carries, and the instructions that take only integers.

use crate::instructions::prelude::*;

list!(Addc Subc Madc Clmad Mul24 Mad24 Sad Rem Dp4a Dp2a);

pub(super) fn high_or_low(int: Int, part: Part, a: u64, b: u64) -> u64 {
    (int.value(a).wrapping_mul(int.value(b)) >> if part == Part::Hi { int.bits } else { 0 }) as u64
}

/// An addition that may use the carry flag.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    pub(super) ty: Type,
    pub(super) sat: bool,
    pub(super) takes_carry: bool,
    pub(super) gives_carry: bool,
}

impl Sum {
    /// Adds the two `terms`, and the flag or else `first_carry`.
    fn of(
        self,
        step: &mut Decoder<'_>,
        d: &Operand,
        sources: [&Operand; 3],
        first_carry: u64,
        terms: Box<dyn Fn([u64; 3]) -> [u64; 2] + Send + Sync>,
    ) -> Meaning {
        let (int, [a, b, c], (carry_in, carry_out), d) = (
            Int::of(self.ty),
            step.slots(sources)?,
            step.carry(self.takes_carry, self.gives_carry),
            step.output(d)?,
        );
        step.map([d, carry_out], [a, b, c, carry_in], move |[a, b, c, flag]| {
            let ([x, y], carry) = (
                terms([a, b, c]),
                i128::from(if self.takes_carry { flag & 1 } else { first_carry }),
            );
            let unsigned = i128::from(x & int.mask) + i128::from(y & int.mask) + carry;
            [int.fit(int.value(x) + int.value(y) + carry, self.sat), (unsigned >> int.bits) as u64]
        })
    }

    pub(super) fn add(
        self,
        step: &mut Decoder<'_>,
        d: &Operand,
        a: &Operand,
        b: &Operand,
    ) -> Meaning {
        self.of(step, d, [a, b, b], 0, Box::new(|[a, b, _]| [a, b]))
    }

    /// As in the hardware, it adds the complement, so the flag is set if nothing is borrowed. That shows only where
    /// one chain has both additions and subtractions.
    pub(super) fn subtract(
        self,
        step: &mut Decoder<'_>,
        d: &Operand,
        a: &Operand,
        b: &Operand,
    ) -> Meaning {
        self.of(step, d, [a, b, b], 1, Box::new(|[a, b, _]| [a, !b]))
    }

    pub(super) fn add_product(
        self,
        step: &mut Decoder<'_>,
        part: Part,
        d: &Operand,
        sources: [&Operand; 3],
    ) -> Meaning {
        let int = Int::of(self.ty);
        self.of(step, d, sources, 0, Box::new(move |[a, b, c]| [high_or_low(int, part, a, b), c]))
    }
}

impl Execute for Addc {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        Sum { ty: self.ty, sat: self.sat, takes_carry: true, gives_carry: self.cc }
            .add(step, &self.d, &self.a, &self.b)
    }
}

impl Execute for Subc {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        Sum { ty: self.ty, sat: self.sat, takes_carry: true, gives_carry: self.cc }
            .subtract(step, &self.d, &self.a, &self.b)
    }
}

impl Execute for Madc {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let sum = Sum { ty: self.ty, sat: self.sat, takes_carry: true, gives_carry: self.cc };
        sum.add_product(step, self.mode, &self.d, [&self.a, &self.b, &self.c])
    }
}

impl Execute for Clmad {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let shift = if self.mode == Part::Hi { 64 } else { 0 };
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, b, c]| {
            let product = (0..64)
                .filter(|bit| a >> bit & 1 != 0)
                .fold(0, |all, bit| all ^ u128::from(b) << bit);
            (product >> shift) as u64 ^ c
        })
    }
}

/// 32 of the 48 bits of a product of 24 by 24.
fn product24(ty: Type, part: Part, a: u64, b: u64) -> u64 {
    let int = Int::new(24, ty.is_signed());
    ((int.value(a) * int.value(b)) >> if part == Part::Hi { 16 } else { 0 }) as u64
}

impl Execute for Mul24 {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { ty, mode, .. } = *self;
        step.each(&self.d, [&self.a, &self.b], move |[a, b]| product24(ty, mode, a, b))
    }
}

impl Execute for Mad24 {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { ty, mode, sat, .. } = *self;
        let int = Int::of(self.ty);
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, b, c]| {
            int.fit(int.value(product24(ty, mode, a, b)) + int.value(c), sat)
        })
    }
}

impl Execute for Sad {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let int = Int::of(self.ty);
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, b, c]| {
            c.wrapping_add(int.key(a).abs_diff(int.key(b)))
        })
    }
}

impl Execute for Rem {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (int, sources) = (Int::of(self.ty), step.slots([&self.a, &self.b])?);
        step.unspecified_if(sources, move |[_, b]| int.value(b) == 0);
        step.each(&self.d, [&self.a, &self.b], move |[a, b]| {
            int.value(a).checked_rem(int.value(b)).unwrap_or(-1) as u64
        })
    }
}

/// `c` plus the products of the parts of `a` with the bytes of `b` from `first` on.
fn dot(
    step: &mut Decoder<'_>,
    types: [Type; 2],
    count: u32,
    first: u32,
    d: &Operand,
    sources: [&Operand; 3],
) -> Meaning {
    let (left, right) =
        (Int::new(32 / count, types[0].is_signed()), Int::new(8, types[1].is_signed()));
    step.each(d, sources, move |[a, b, c]| {
        (0..count).fold(c, |sum, at| {
            sum.wrapping_add(
                left.extend(a >> (at * left.bits))
                    .wrapping_mul(right.extend(b >> (8 * (first + at)))),
            )
        })
    })
}

impl Execute for Dp4a {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        dot(step, [self.atype, self.btype], 4, 0, &self.d, [&self.a, &self.b, &self.c])
    }
}

impl Execute for Dp2a {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        dot(
            step,
            [self.atype, self.btype],
            2,
            if self.mode == Part::Hi { 2 } else { 0 },
            &self.d,
            [&self.a, &self.b, &self.c],
        )
    }
}
