//! The instructions that take only floats. An approximation is given to the nearest float, which is within every bound.

use std::f64::consts::TAU;

use crate::Scalar;
use crate::instructions::prelude::*;

list!(Fma Testp Copysign Rcp Sqrt Rsqrt Sin Cos Lg2 Ex2 Tanh AddMixed SubMixed FmaMixed);

/// An operation on each element, with all modifiers.
pub(super) fn rounded<const N: usize>(
    step: &mut Decoder<'_>,
    float: Float,
    d: &Operand,
    sources: [&Operand; N],
    compute: impl Fn(Float, [f64; N]) -> f64 + Send + Sync + 'static,
) -> Meaning {
    let (count, width) = (float.ty.lanes(), Int::of(float.ty).bits);
    step.each(d, sources, move |sources| {
        packed(count, width, sources, |each| {
            float.write(compute(float, each.map(|bits| float.read(bits))))
        })
    })
}

/// An operation on `.f32` without modifiers, which the host has too.
pub(super) fn single<const N: usize>(
    step: &mut Decoder<'_>,
    d: &Operand,
    sources: [&Operand; N],
    compute: impl Fn([f32; N]) -> f32 + Send + Sync + 'static,
) -> Meaning {
    let (sources, d) = (step.slots(sources)?, step.output(d)?);
    step.map(
        [d],
        sources,
        #[inline(always)]
        move |sources| {
            let result = compute(sources.map(<f32 as Scalar>::from_bits));
            [if result.is_nan() { 0x7FFF_FFFF } else { result.to_bits() }.into()]
        },
    )
}

pub(super) fn fused(
    step: &mut Decoder<'_>,
    float: Float,
    d: &Operand,
    sources: [&Operand; 3],
) -> Meaning {
    match float.is_plain(Type::F32) {
        true => single(step, d, sources, |[a, b, c]| a.mul_add(b, c)),
        false => rounded(step, float, d, sources, |float, [a, b, c]| float.fma(a, b, c)),
    }
}

impl Execute for Fma {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.oob, "`.oob`")])?;
        let float =
            Float { relu: self.relu, ..float(self.ty)?.with(Some(self.rnd), self.ftz, self.sat) };
        fused(step, float, &self.d, [&self.a, &self.b, &self.c])
    }
}

impl Execute for Testp {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (format, class) = (float(self.ty)?.format, self.class);
        step.each(&self.p, [&self.a], move |[a]| {
            let value = format.decode(a);
            let is_subnormal = value != 0.0 && format.decode(format.flush(a)) == 0.0;
            u64::from(match class {
                TestpClass::Finite => value.is_finite(),
                TestpClass::Infinite => value.is_infinite(),
                TestpClass::Number => !value.is_nan(),
                TestpClass::Notanumber => value.is_nan(),
                TestpClass::Normal => value.is_finite() && !is_subnormal,
                _ => is_subnormal,
            })
        })
    }
}

impl Execute for Copysign {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let sign = float(self.ty)?.format.sign();
        step.each(&self.d, [&self.a, &self.b], move |[a, b]| a & sign | b & !sign)
    }
}

fn approximate(
    step: &mut Decoder<'_>,
    ty: Type,
    ftz: bool,
    d: &Operand,
    a: &Operand,
    compute: fn(f64) -> f64,
) -> Meaning {
    let float = float(ty)?.with(None, ftz, false);
    step.approximate();
    if !(ftz && ty == Type::F64) {
        return rounded(step, float, d, [a], move |_, [a]| compute(a));
    }
    // This one sees and gives only the upper halves.
    step.each(d, [a], move |[a]| {
        let result = compute(float.read(a & !low_bits(32)));
        (if result.is_nan() { u64::MAX >> 1 } else { float.write(result) }) & !low_bits(32)
    })
}

impl Execute for Rcp {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        match self.rnd {
            None => approximate(step, self.ty, self.ftz, &self.d, &self.a, f64::recip),
            rnd => rounded(
                step,
                float(self.ty)?.with(rnd, self.ftz, false),
                &self.d,
                [&self.a],
                |float, [a]| float.div(1.0, a),
            ),
        }
    }
}

impl Execute for Sqrt {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        self.precision.inspect(|_| step.approximate());
        rounded(
            step,
            float(self.ty)?.with(self.rnd, self.ftz, false),
            &self.d,
            [&self.a],
            |float, [a]| float.sqrt(a),
        )
    }
}

impl Execute for Rsqrt {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        approximate(step, self.ty, self.ftz, &self.d, &self.a, |a| a.sqrt().recip())
    }
}

impl Execute for Sin {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        approximate(
            step,
            self.ty,
            self.ftz,
            &self.d,
            &self.a,
            if self._2pi { |a| (a % 1.0 * TAU).sin() } else { f64::sin },
        )
    }
}

impl Execute for Cos {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        approximate(
            step,
            self.ty,
            self.ftz,
            &self.d,
            &self.a,
            if self._2pi { |a| (a % 1.0 * TAU).cos() } else { f64::cos },
        )
    }
}

impl Execute for Lg2 {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        approximate(step, self.ty, self.ftz, &self.d, &self.a, f64::log2)
    }
}

impl Execute for Ex2 {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        approximate(step, self.ty, self.ftz, &self.d, &self.a, f64::exp2)
    }
}

impl Execute for Tanh {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        approximate(step, self.ty, false, &self.d, &self.a, f64::tanh)
    }
}

/// The formats of an instruction that widens half floats, and then works in `.f32`.
fn mixed(dtype: Type, atype: Type, rnd: Option<Rounding>, sat: bool) -> Decoded<(Float, Float)> {
    refuse([(dtype != Type::F32, "mixing packed types")])?;
    Ok((float(dtype)?.with(rnd, false, sat), float(atype)?))
}

impl Execute for AddMixed {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (wide, half) = mixed(self.dtype, self.atype, self.rnd, self.sat)?;
        step.each(&self.d, [&self.a, &self.c], move |[a, c]| {
            wide.write(wide.add(half.read(a), wide.read(c)))
        })
    }
}

impl Execute for SubMixed {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (wide, half) = mixed(self.dtype, self.atype, self.rnd, self.sat)?;
        step.each(&self.d, [&self.a, &self.c], move |[a, c]| {
            wide.write(wide.add(half.read(a), -wide.read(c)))
        })
    }
}

impl Execute for FmaMixed {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (wide, half) = mixed(self.dtype, self.atype, self.rnd, self.sat)?;
        step.each(&self.d, [&self.a, &self.b, &self.c], move |[a, b, c]| {
            wide.write(wide.fma(half.read(a), half.read(b), wide.read(c)))
        })
    }
}
