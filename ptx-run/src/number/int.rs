//! An integer type as two masks, so that one loop without branches serves every width.

use ptx_instructions::Type;

use super::low_bits;

#[derive(Clone, Copy)]
pub(crate) struct Int {
    pub(crate) bits: u32,
    pub(crate) mask: u64,
    /// The sign bit, or 0 if there is none.
    sign: u64,
}

impl Int {
    pub(crate) fn new(bits: u32, is_signed: bool) -> Self {
        Self { bits, mask: low_bits(bits), sign: u64::from(is_signed) << (bits - 1) }
    }

    /// Of one element, if the type is packed. Bits and floats count as unsigned.
    pub(crate) fn of(ty: Type) -> Self {
        Self::new((ty.bits() / ty.lanes()).min(64), ty.is_signed())
    }

    pub(crate) fn is_signed(self) -> bool {
        self.sign != 0
    }

    /// The same value in 64 bits.
    #[inline(always)]
    pub(crate) fn extend(self, bits: u64) -> u64 {
        ((bits & self.mask) ^ self.sign).wrapping_sub(self.sign)
    }

    /// A number that is ordered as the value is.
    #[inline(always)]
    pub(crate) fn key(self, bits: u64) -> u64 {
        (bits & self.mask) ^ self.sign
    }

    #[inline(always)]
    pub(crate) fn value(self, bits: u64) -> i128 {
        i128::from(self.key(bits)) - i128::from(self.sign)
    }

    /// The nearest value that the type has.
    pub(crate) fn clamp(self, value: i128) -> i128 {
        value.clamp(-i128::from(self.sign), i128::from(self.mask - self.sign))
    }

    /// The bits of a result, which either saturates or wraps.
    pub(crate) fn fit(self, value: i128, saturates: bool) -> u64 {
        self.extend(if saturates { self.clamp(value) } else { value } as u64)
    }
}
