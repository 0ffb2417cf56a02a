//! A constant as the bits that an instruction works on.

use crate::isa::Type;
use crate::tree::{Expr, Value};

impl Expr {
    /// Its bits where an instruction takes it as this type, converted as ptxas converts it.
    ///
    /// A double is rounded for `.f32`, and any value but zero is a true `.pred`. Otherwise the bits stay, cut
    /// to the width or extended with zeros: even `0f3F800000` as an `.f64` is a tiny number, not 1.
    ///
    /// ```
    /// use ptx_instructions::{Expr, Type};
    ///
    /// assert_eq!("1.5".parse::<Expr>()?.to_bits(Type::F32), Some(0x3FC0_0000));
    /// assert_eq!("-2".parse::<Expr>()?.to_bits(Type::S16), Some(0xFFFE));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// It is `None` only if [`evaluate`](Self::evaluate) fails.
    pub fn to_bits(&self, ty: Type) -> Option<u128> {
        let bits = match (self.single(), self.evaluate().ok()?) {
            (Some(bits), _) => bits.into(),
            (_, Value::Float(value)) if ty == Type::F32 => rounded(value).into(),
            (_, Value::Float(value)) => value.to_bits(),
            (_, Value::Signed(value)) => value.cast_unsigned(),
            (_, Value::Unsigned(value)) => value,
        };
        Some(match ty {
            Type::Pred => (bits != 0).into(),
            _ => (bits & u64::MAX >> 64_u32.saturating_sub(ty.bits())).into(),
        })
    }
}

/// The nearest `f32`. Rust leaves open what a cast makes of a NaN; ptxas quiets it and keeps the rest.
fn rounded(value: f64) -> u32 {
    if !value.is_nan() {
        return (value as f32).to_bits();
    }
    let (sign, payload) = (value.to_bits() >> 63, value.to_bits() >> 29 & 0x3F_FFFF);
    (sign << 31 | 0x7FC0_0000 | payload) as u32
}
