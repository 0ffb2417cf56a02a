//! Integers and floats of every width, as bits.

pub(crate) mod float;
pub(crate) mod format;
pub(crate) mod int;

/// A Rust value that a register can hold. A value that is read takes the low bits of its register.
pub trait Scalar: Copy {
    /// The value that these bits hold.
    fn from_bits(bits: u64) -> Self;
    /// Its bits. A signed integer is extended with its sign.
    fn to_bits(self) -> u64;
}

macro_rules! scalars {
    ($($ty:ty: |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Scalar for $ty {
            #[inline(always)]
            fn from_bits($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

scalars! {
    bool: |bits| bits & 1 != 0, |value| value.into();
    u8: |bits| bits as u8, |value| value.into();
    u16: |bits| bits as u16, |value| value.into();
    u32: |bits| bits as u32, |value| value.into();
    u64: |bits| bits, |value| value;
    i8: |bits| bits as i8, |value| value as u64;
    i16: |bits| bits as i16, |value| value as u64;
    i32: |bits| bits as i32, |value| value as u64;
    i64: |bits| bits as i64, |value| value as u64;
    f32: |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    f64: |bits| f64::from_bits(bits), |value| value.to_bits();
}

/// A mask of the lowest bits, of which there may be none or all.
#[inline(always)]
pub(crate) fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count.min(64)).unwrap_or(0)
}

/// The value of up to eight bytes of memory.
pub(crate) fn from_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte))
}

/// The same operation on each of several values that lie side by side in a register.
pub(crate) fn packed<const N: usize>(
    count: u32,
    width: u32,
    sources: [u64; N],
    each: impl Fn([u64; N]) -> u64,
) -> u64 {
    if count == 1 {
        return each(sources);
    }
    let part =
        |shift: u32| (each(sources.map(|source| source >> shift)) & low_bits(width)) << shift;
    (0..count).fold(0, |all, at| all | part(at * width))
}
