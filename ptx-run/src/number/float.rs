//! Arithmetic with each rounding.
//!
//! For a format of up to 32 bits, a result is first rounded to an `f64` whose last bit is set if it is inexact. That
//! rounds on to the format as the exact result would. Only an `f64` with a directed rounding needs a soft float.

use ptx_instructions::{Rounding, Type};
use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float as _, Round, StatusAnd};

use super::format::{Format, power_of_two};

/// A format, with the modifiers of an instruction.
#[derive(Clone, Copy)]
pub(crate) struct Float {
    pub(crate) ty: Type,
    pub(crate) format: Format,
    pub(crate) rounding: Rounding,
    pub(crate) ftz: bool,
    pub(crate) sat: bool,
    pub(crate) relu: bool,
    pub(crate) satfinite: bool,
}

/// `nearest`, or its odd neighbour on the side of the `error` that it has.
fn to_odd(nearest: f64, error: f64) -> f64 {
    match error {
        _ if nearest.to_bits() & 1 == 1 || !nearest.is_finite() => nearest,
        _ if error > 0.0 => nearest.next_up(),
        _ if error < 0.0 => nearest.next_down(),
        _ => nearest,
    }
}

impl Float {
    pub(crate) fn of(ty: Type) -> Option<Self> {
        Some(Self {
            ty,
            format: Format::of(ty)?,
            rounding: Rounding::Rn,
            ftz: false,
            sat: false,
            relu: false,
            satfinite: false,
        })
    }

    pub(crate) fn with(self, rounding: Option<Rounding>, ftz: bool, sat: bool) -> Self {
        Self { rounding: rounding.unwrap_or(Rounding::Rn), ftz, sat, ..self }
    }

    /// Whether the host's own operations on this type give the result.
    pub(crate) fn is_plain(self, ty: Type) -> bool {
        self.ty == ty && self.rounding == Rounding::Rn && !(self.ftz || self.sat || self.relu)
    }

    #[inline]
    pub(crate) fn read(self, bits: u64) -> f64 {
        self.format.decode(if self.ftz { self.format.flush(bits) } else { bits })
    }

    #[inline]
    pub(crate) fn write(self, value: f64) -> u64 {
        let value = match value {
            _ if (self.sat || self.relu) && value <= 0.0 || self.sat && value.is_nan() => 0.0,
            _ if self.sat => value.min(1.0),
            _ => value,
        };
        let bits = self.format.encode(value, self.rounding, self.satfinite);
        if self.ftz { self.format.flush(bits) } else { bits }
    }

    /// `None` where the soft float is not needed.
    #[inline]
    fn softly<const N: usize>(
        self,
        values: [f64; N],
        compute: fn([Double; N], Round) -> StatusAnd<Double>,
    ) -> Option<f64> {
        let round = match self.rounding {
            _ if !self.format.is_double() => return None,
            Rounding::Rz => Round::TowardZero,
            Rounding::Rm => Round::TowardNegative,
            Rounding::Rp => Round::TowardPositive,
            _ => return None,
        };
        let result = compute(values.map(|value| Double::from_bits(value.to_bits().into())), round);
        Some(f64::from_bits(result.value.to_bits() as u64))
    }

    pub(crate) fn add(self, a: f64, b: f64) -> f64 {
        if self.format.is_double() {
            return self.softly([a, b], |[a, b], round| a.add_r(b, round)).unwrap_or(a + b);
        }
        // Opposite numbers cancel to -0 when rounding down.
        let sum = if self.rounding == Rounding::Rm { -(-a - b) } else { a + b };
        let part = sum - a;
        to_odd(sum, (a - (sum - part)) + (b - part))
    }

    pub(crate) fn mul(self, a: f64, b: f64) -> f64 {
        self.softly([a, b], |[a, b], round| a.mul_r(b, round)).unwrap_or(a * b)
    }

    pub(crate) fn fma(self, a: f64, b: f64, c: f64) -> f64 {
        if !self.format.is_double() {
            return self.add(a * b, c);
        }
        self.softly([a, b, c], |[a, b, c], round| a.mul_add_r(b, c, round))
            .unwrap_or_else(|| a.mul_add(b, c))
    }

    /// A quotient or a root of narrower floats is never so near a boundary that an `f64` would hide on which side.
    pub(crate) fn div(self, a: f64, b: f64) -> f64 {
        self.softly([a, b], |[a, b], round| a.div_r(b, round)).unwrap_or(a / b)
    }

    pub(crate) fn sqrt(self, a: f64) -> f64 {
        let root = a.sqrt();
        if !self.format.is_double() {
            return root;
        }
        // The residue of a tiny number would underflow.
        let scale = power_of_two(if a < 1.0 { 200 } else { 0 });
        self.directed(root, (-root * scale).mul_add(root * scale, a * scale * scale))
    }

    pub(crate) fn of_integer(self, value: i128) -> f64 {
        let nearest = value as f64;
        let error = (value - nearest as i128) as f64;
        if self.format.is_double() { self.directed(nearest, error) } else { to_odd(nearest, error) }
    }

    /// The rounded `f64`, from the nearest and the sign of what that lacks.
    fn directed(self, nearest: f64, error: f64) -> f64 {
        match (self.rounding, nearest > 0.0) {
            (Rounding::Rp, _) | (Rounding::Rz, false) if error > 0.0 => nearest.next_up(),
            (Rounding::Rm, _) | (Rounding::Rz, true) if error < 0.0 => nearest.next_down(),
            _ => nearest,
        }
    }
}
