//! The float formats. Every value of each is an `f64` exactly, so one function rounds to them all.

use ptx_instructions::{Rounding, Type};

use super::low_bits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format {
    exponent: u32,
    mantissa: u32,
    /// The bits of the largest finite number.
    largest: u64,
    /// The unused bits below the mantissa, which only `.tf32` has.
    padding: u32,
}

/// 2 to this power, which must be that of a normal `f64`.
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

impl Format {
    /// Of one element, if the type is packed. `None` unless that is a float with a sign.
    pub(crate) fn of(ty: Type) -> Option<Self> {
        let (exponent, mantissa) = (ty.exponent_bits()?, ty.mantissa_bits()?);
        let ones = low_bits(exponent + mantissa);
        let largest = match ty.element()? {
            Type::Ue8m0 | Type::Ue4m3 => return None,
            Type::E3m2 | Type::E2m3 | Type::E2m1 => ones,
            Type::E4m3 => ones - 1,
            _ => ones - (1 << mantissa),
        };
        Some(Self { exponent, mantissa, largest, padding: if ty == Type::Tf32 { 13 } else { 0 } })
    }

    #[inline]
    pub(crate) fn is_double(self) -> bool {
        self.mantissa == 52
    }

    #[inline]
    pub(crate) fn sign(self) -> u64 {
        1 << (self.exponent + self.mantissa + self.padding)
    }

    /// The exponent of the smallest normal number.
    #[inline]
    fn lowest(self) -> i32 {
        2 - (1 << (self.exponent - 1))
    }

    /// A zero of the same sign in place of a subnormal number.
    #[inline]
    pub(crate) fn flush(self, bits: u64) -> u64 {
        if (bits & (self.sign() - 1)) >> (self.mantissa + self.padding) == 0 {
            bits & self.sign()
        } else {
            bits
        }
    }

    #[inline]
    pub(crate) fn decode(self, bits: u64) -> f64 {
        match self.mantissa {
            52 => return f64::from_bits(bits),
            23 => return f32::from_bits(bits as u32).into(),
            _ => {}
        }
        let magnitude = (bits & (self.sign() - 1)) >> self.padding;
        let above = (magnitude >> self.mantissa).saturating_sub(1);
        let value = match magnitude.checked_sub(self.largest + 1) {
            Some(0) if magnitude & 1 == 0 => f64::INFINITY,
            Some(_) => f64::NAN,
            None => {
                (magnitude - (above << self.mantissa)) as f64
                    * power_of_two(above as i32 + self.lowest() - self.mantissa as i32)
            }
        };
        if bits & self.sign() == 0 { value } else { -value }
    }

    /// Rounds a value. A NaN becomes the canonical one, or the largest number of a format that has none.
    /// With `is_finite`, the largest number stands for all above it.
    #[inline]
    pub(crate) fn encode(self, value: f64, rounding: Rounding, is_finite: bool) -> u64 {
        if self.is_double() {
            return value.to_bits();
        }
        if value.is_nan() {
            return low_bits(self.exponent + self.mantissa) << self.padding;
        }
        let (is_negative, bits) = (value.is_sign_negative(), value.abs().to_bits());
        let (exponent, digits) =
            ((bits >> 52) as i32 - 1023, bits & low_bits(52) | u64::from(bits >> 52 != 0) << 52);
        let dropped = (52 - self.mantissa + (self.lowest() - exponent).max(0) as u32).min(55);
        let (kept, rest, half) =
            (digits >> dropped, digits & low_bits(dropped), 1 << (dropped - 1));
        let is_inward = matches!(
            (rounding, is_negative),
            (Rounding::Rz, _) | (Rounding::Rm, false) | (Rounding::Rp, true)
        );
        let goes_up = match rounding {
            Rounding::Rn => rest + (kept & 1) > half,
            Rounding::Rna => rest >= half,
            _ => rest != 0 && !is_inward,
        };
        let magnitude = (((exponent - self.lowest()).max(0) as u64) << self.mantissa)
            + kept
            + u64::from(goes_up);
        let most = self.largest + u64::from(!is_finite && (!is_inward || value.is_infinite()));
        magnitude.min(most) << self.padding | if is_negative { self.sign() } else { 0 }
    }
}

/// The value of a `.ue8m0`, which is only an exponent.
pub(crate) fn decode_scale(bits: u64) -> f64 {
    if bits as u8 == u8::MAX { f64::NAN } else { power_of_two(i32::from(bits as u8) - 127) }
}

/// The `.ue8m0` at or below the magnitude of a value, or at or above it for `.rp`.
pub(crate) fn encode_scale(value: f64, rounding: Rounding, is_finite: bool) -> u64 {
    let bits = value.abs().to_bits() + if rounding == Rounding::Rp { low_bits(52) } else { 0 };
    if value.is_nan() {
        0xFF
    } else {
        (bits >> 52).saturating_sub(1023 - 127).min(0xFF - u64::from(is_finite))
    }
}
