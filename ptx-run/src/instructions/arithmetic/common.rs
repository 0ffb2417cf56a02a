//! The instructions that take both integers and floats.

use super::float::{fused, rounded, single};
use super::integer::{Sum, high_or_low};
use crate::instructions::prelude::*;

list!(Add Sub Mul Mad Div Abs Neg Min Max);

/// An operation on the exact values of each element.
fn exact<const N: usize>(
    step: &mut Decoder<'_>,
    ty: Type,
    sat: bool,
    d: &Operand,
    sources: [&Operand; N],
    compute: fn([i128; N]) -> i128,
) -> Meaning {
    let (int, count) = (Int::of(ty), ty.lanes());
    step.each(d, sources, move |sources| {
        packed(count, int.bits, sources, |each| {
            int.fit(compute(each.map(|bits| int.value(bits))), sat)
        })
    })
}

impl Execute for Add {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { ty, sat, ref d, ref a, ref b, .. } = *self;
        match Float::of(ty).map(|float| float.with(self.rnd, self.ftz, sat)) {
            Some(float) if float.is_plain(Type::F32) => single(step, d, [a, b], |[a, b]| a + b),
            Some(float) => rounded(step, float, d, [a, b], |float, [a, b]| float.add(a, b)),
            None if self.cc => {
                Sum { ty, sat, takes_carry: false, gives_carry: true }.add(step, d, a, b)
            }
            None if sat || ty.lanes() > 1 => exact(step, ty, sat, d, [a, b], |[a, b]| a + b),
            None => step.binary(d, [a, b], u64::wrapping_add),
        }
    }
}

impl Execute for Sub {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { ty, sat, ref d, ref a, ref b, .. } = *self;
        match Float::of(ty).map(|float| float.with(self.rnd, self.ftz, sat)) {
            Some(float) if float.is_plain(Type::F32) => single(step, d, [a, b], |[a, b]| a - b),
            Some(float) => rounded(step, float, d, [a, b], |float, [a, b]| {
                float.add(a, if b.is_nan() { b } else { -b })
            }),
            None if self.cc => {
                Sum { ty, sat, takes_carry: false, gives_carry: true }.subtract(step, d, a, b)
            }
            None if sat || ty.lanes() > 1 => exact(step, ty, sat, d, [a, b], |[a, b]| a - b),
            None => step.binary(d, [a, b], u64::wrapping_sub),
        }
    }
}

impl Execute for Mul {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (Self { ty, d, a, b, .. }, int) = (self, Int::of(self.ty));
        match Float::of(*ty).map(|float| float.with(self.rnd, self.ftz, self.sat)) {
            Some(float) if float.is_plain(Type::F32) => single(step, d, [a, b], |[a, b]| a * b),
            Some(float) => rounded(step, float, d, [a, b], |float, [a, b]| float.mul(a, b)),
            None if self.mode == Some(Part::Hi) => {
                step.each(d, [a, b], move |[a, b]| high_or_low(int, Part::Hi, a, b))
            }
            None if self.mode == Some(Part::Lo) && int.bits <= 32 => {
                step.binary(d, [a, b], |a: u32, b: u32| u64::from(a) * u64::from(b))
            }
            None => step.binary(d, [a, b], move |a, b| int.extend(a).wrapping_mul(int.extend(b))),
        }
    }
}

impl Execute for Mad {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let Self { ty, sat, ref d, ref a, ref b, ref c, .. } = *self;
        let int = Int::of(self.ty);
        match self.mode {
            None => fused(step, float(ty)?.with(self.rnd, self.ftz, sat), d, [a, b, c]),
            Some(part) if self.cc || part == Part::Hi => {
                Sum { ty, sat, takes_carry: false, gives_carry: self.cc }.add_product(
                    step,
                    part,
                    d,
                    [a, b, c],
                )
            }
            Some(Part::Lo) if int.bits <= 32 => {
                step.ternary(d, [a, b, c], |a: u32, b: u32, c: u64| {
                    (u64::from(a) * u64::from(b)).wrapping_add(c)
                })
            }
            Some(_) => step.ternary(d, [a, b, c], move |a, b, c: u64| {
                int.extend(a).wrapping_mul(int.extend(b)).wrapping_add(c)
            }),
        }
    }
}

impl Execute for Div {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (Self { d, a, b, .. }, int) = (self, Int::of(self.ty));
        let Some(float) = Float::of(self.ty).map(|float| float.with(self.rnd, self.ftz, false))
        else {
            let sources = step.slots([a, b])?;
            step.unspecified_if(sources, move |[a, b]| {
                int.value(a)
                    .checked_div(int.value(b))
                    .is_none_or(|quotient| int.clamp(quotient) != quotient)
            });
            return exact(step, self.ty, false, d, [a, b], |[a, b]| a.checked_div(b).unwrap_or(-1));
        };
        self.precision.inspect(|_| step.approximate());
        match self.precision {
            // It multiplies by a reciprocal, which is zero for the largest divisors.
            Some(Precision::Approx) => rounded(step, float, d, [a, b], |_, [a, b]| {
                if b.abs() > 2_f64.powi(126) { a * 0_f64.copysign(b) } else { a / b }
            }),
            _ if float.is_plain(Type::F32) => single(step, d, [a, b], |[a, b]| a / b),
            _ => rounded(step, float, d, [a, b], |float, [a, b]| float.div(a, b)),
        }
    }
}

/// An operation on the sign of each float. Only a NaN of 64 bits is sure to keep its other bits.
fn signed(
    step: &mut Decoder<'_>,
    float: Float,
    d: &Operand,
    a: &Operand,
    compute: fn(f64) -> f64,
) -> Meaning {
    rounded(step, float, d, [a], move |_, [a]| if a.is_nan() { a } else { compute(a) })
}

impl Execute for Abs {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        match Float::of(self.ty).map(|float| float.with(None, self.ftz, false)) {
            Some(float) if float.is_plain(Type::F32) => {
                single(step, &self.d, [&self.a], |[a]| a.abs())
            }
            Some(float) => signed(step, float, &self.d, &self.a, f64::abs),
            None => exact(step, self.ty, false, &self.d, [&self.a], |[a]| a.abs()),
        }
    }
}

impl Execute for Neg {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        match Float::of(self.ty).map(|float| float.with(None, self.ftz, false)) {
            Some(float) if float.is_plain(Type::F32) => single(step, &self.d, [&self.a], |[a]| -a),
            Some(float) => signed(step, float, &self.d, &self.a, |a| -a),
            None => exact(step, self.ty, false, &self.d, [&self.a], |[a]| -a),
        }
    }
}

/// The smaller or the larger of two floats.
#[derive(Clone, Copy, Default)]
pub(in crate::instructions) struct Extreme {
    pub(in crate::instructions) is_max: bool,
    /// Whether a NaN wins, and whether only magnitudes count.
    pub(in crate::instructions) nan: bool,
    pub(in crate::instructions) abs: bool,
}

impl Extreme {
    pub(in crate::instructions) fn of(self, a: f64, b: f64) -> f64 {
        let (a, b) = if self.abs { (a.abs(), b.abs()) } else { (a, b) };
        let takes_first = if a.is_nan() || b.is_nan() {
            a.is_nan() == self.nan
        } else {
            a.total_cmp(&b).is_gt() == self.is_max
        };
        if takes_first { a } else { b }
    }
}

macro_rules! extremes {
    ($($name:ident $is_max:literal),*) => {$(
        impl Execute for $name {
            fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
                let Self { ty, relu, nan, abs, xorsign, ref d, ref a, ref b, .. } = *self;
        let int = Int::of(self.ty);
                let extreme = Extreme { is_max: $is_max, nan, abs };
                let pick = move |a: u64, b: u64| if (int.key(a) > int.key(b)) == $is_max { a } else { b };
                match (Float::of(ty).map(|float| float.with(None, self.ftz, false)), &self.c) {
                    (Some(float), Some(c)) => {
                        rounded(step, float, d, [a, b, c], move |_, [a, b, c]| extreme.of(extreme.of(a, b), c))
                    }
                    (Some(float), None) => rounded(step, float, d, [a, b], move |_, [a, b]| {
                        let is_flipped = xorsign && a.is_sign_negative() != b.is_sign_negative();
                        if is_flipped { -extreme.of(a, b) } else { extreme.of(a, b) }
                    }),
                    _ if relu || ty.lanes() > 1 => step.each(d, [a, b], move |sources| {
                        let floor = |value| if relu && int.value(value) < 0 { 0 } else { value };
                        packed(ty.lanes(), int.bits, sources, |[a, b]| floor(pick(a, b)))
                    }),
                    _ => step.binary(d, [a, b], pick),
                }
            }
        }
    )*};
}

extremes!(Min false, Max true);
