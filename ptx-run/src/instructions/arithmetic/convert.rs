//! Conversions.

use crate::instructions::prelude::*;
use crate::number::format::{decode_scale, encode_scale};

list!(Cvt CvtMulti CvtPack);

fn to_integer(value: f64, rounding: Option<Rounding>) -> f64 {
    match rounding {
        Some(Rounding::Rni) => value.round_ties_even(),
        Some(Rounding::Rzi) => value.trunc(),
        Some(Rounding::Rmi) => value.floor(),
        Some(Rounding::Rpi) => value.ceil(),
        _ => value,
    }
}

impl Execute for Cvt {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([(self.pzo, "`.pzo`")])?;
        let Self { dtype, atype, rnd, sat, relu, satfinite, ref d, ref a, .. } = *self;
        let (to_int, from_int, rounding) = (
            Int::of(dtype),
            Int::of(atype),
            rnd.filter(|rnd| {
                !matches!(rnd, Rounding::Rni | Rounding::Rzi | Rounding::Rmi | Rounding::Rpi)
            }),
        );
        let to = Float::of(dtype).map(|to| Float {
            relu,
            satfinite,
            ..to.with(rounding, self.ftz && dtype == Type::F32, sat)
        });
        let from =
            Float::of(atype).map(|from| from.with(None, self.ftz && atype == Type::F32, false));
        match (to, from) {
            (None, None) if sat => {
                step.each(d, [a], move |[a]| to_int.fit(from_int.value(a), true))
            }
            (None, None) => step.unary(d, a, move |a: u64| to_int.extend(from_int.extend(a))),
            (Some(to), None) => {
                step.each(d, [a], move |[a]| to.write(to.of_integer(from_int.value(a))))
            }
            (Some(to), Some(from)) => {
                step.each(d, [a], move |[a]| to.write(to_integer(from.read(a), rnd)))
            }
            (None, Some(from)) => {
                let for_nan = if atype == Type::F64 || to_int.bits == 64 {
                    to_int.extend(1 << (to_int.bits - 1))
                } else {
                    0
                };
                step.each(d, [a], move |[a]| match from.read(a) {
                    value if value.is_nan() => for_nan,
                    value => to_int.fit(to_integer(value, rnd) as i128, true),
                })
            }
        }
    }
}

impl Execute for CvtMulti {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        refuse([
            (self.pzo, "`.pzo`"),
            (self.rnd == Rounding::Rs, "`.rs`"),
            (self.scaled == Some(CvtMultiScaled::ScaledN1Ue8m0), "`.scaled::n1::ue8m0`"),
        ])?;
        let Self { dtype, atype, rnd, relu, satfinite, .. } = *self;
        let unless_scale = |ty| if ty == Type::Ue8m0x2 { Ok(None) } else { float(ty).map(Some) };
        let (to, from) = (
            unless_scale(dtype)?.map(|to| Float { relu, satfinite, rounding: rnd, ..to }),
            unless_scale(atype)?,
        );
        let (to_bits, from_bits, is_scaled, has_two) =
            (dtype.bits() / 2, atype.bits() / 2, self.scaled.is_some(), self.b.is_some());
        let sources = [
            step.input(&self.a)?,
            step.input_or_zero(&self.b)?,
            step.input_or_zero(&self.scale_factor)?,
        ];
        let convert = move |bits: u64, scale: u64| {
            let value = from.map_or(decode_scale(bits), |from| from.read(bits))
                * if is_scaled { decode_scale(scale) } else { 1.0 };
            to.map_or(encode_scale(value, rnd, satfinite), |to| to.write(value))
        };
        let d = step.output(&self.d)?;
        step.spread = Spread::All;
        step.each_of(
            d,
            sources,
            Box::new(move |[a, b, scales]| {
                let (upper, lower) = if has_two { (a, b) } else { (a >> from_bits, a) };
                convert(upper, scales >> 8) << to_bits | convert(lower, scales)
            }),
        )
    }
}

impl Execute for CvtPack {
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
        let (to, [a, b], c, d) = (
            Int::of(self.dtype),
            step.slots([&self.a, &self.b])?,
            step.input_or_zero(&self.c)?,
            step.output(&self.d)?,
        );
        let narrow = move |bits: u64| to.fit((bits as i32).into(), true) & to.mask;
        step.spread = Spread::All;
        step.each_of(
            d,
            [a, b, c],
            Box::new(move |[a, b, c]| {
                ((c << to.bits | narrow(a)) << to.bits | narrow(b)) & low_bits(32)
            }),
        )
    }
}
