//! The types of instructions, registers and variables.

use crate::isa::Modifier;
use ptx_macros::ptx;

/// A fundamental, packed, alternate or opaque type.
#[ptx(
    "{
    .pred, .b1, .b2, .b4, .b8, .b16, .b32, .b64, .b128, .b1024,
    .u2, .u4, .u8, .u16, .u32, .u64, .s2, .s4, .s8, .s16, .s32, .s64,
    .u8x4, .s8x4, .u16x2, .s16x2,
    .f16, .f16x2, .f32, .f32x2, .f64, .bf16, .bf16x2, .tf32,
    .e4m3, .e4m3x2, .e4m3x4, .e5m2, .e5m2x2, .e5m2x4, .e3m2, .e3m2x2, .e3m2x4,
    .e2m3, .e2m3x2, .e2m3x4, .e2m1, .e2m1x2, .e2m1x4, .e2m1p4x4,
    .ue8m0, .ue8m0x2, .ue8m0x4, .ue4m3, .ue5m3x2, .s2f6x2,
    .b8x16, .b6x16_p32, .b4x16_p64,
    .texref, .samplerref, .surfref
}"
)]
#[non_exhaustive]
pub enum Type {}

/// What decides which registers and constants suit a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeClass {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    Float,
    /// A format that no register is declared with. It lives in a `.bN` register.
    Alternate,
    Opaque,
}

impl Type {
    /// The types that something can be declared with, the most common first.
    pub(crate) const DECLARABLE: [Self; 21] = {
        use Type::*;
        [
            B32, B64, U64, U32, Pred, F32, B16, B8, F64, S32, S64, U16, U8, S16, S8, F16, F16x2,
            B128, Texref, Samplerref, Surfref,
        ]
    };

    pub(crate) fn declarable(word: &str) -> Option<Self> {
        Self::DECLARABLE.into_iter().find(|ty| Modifier::word(ty) == word)
    }

    /// The width in bits of the register or memory that holds a value. Six-bit formats are padded to
    /// eight, and an opaque type counts as its 64-bit handle.
    pub const fn bits(self) -> u32 {
        use Type::*;
        match self {
            Pred | B1 => 1,
            B2 | U2 | S2 => 2,
            B4 | U4 | S4 | E2m1 => 4,
            B8 | U8 | S8 | E4m3 | E5m2 | E3m2 | E2m3 | E2m1x2 | Ue8m0 | Ue4m3 => 8,
            B16 | U16 | S16 | F16 | Bf16 => 16,
            E4m3x2 | E5m2x2 | E3m2x2 | E2m3x2 | E2m1x4 | Ue8m0x2 | Ue5m3x2 | S2f6x2 => 16,
            B32 | U32 | S32 | F32 | Tf32 | U8x4 | S8x4 | U16x2 | S16x2 | F16x2 | Bf16x2 => 32,
            E4m3x4 | E5m2x4 | E3m2x4 | E2m3x4 | E2m1p4x4 | Ue8m0x4 => 32,
            B64 | U64 | S64 | F64 | F32x2 | Texref | Samplerref | Surfref => 64,
            B128 | B8x16 | B6x16P32 | B4x16P64 => 128,
            B1024 => 1024,
        }
    }

    /// How many values it packs: 2 for `.f16x2`, and 1 for a scalar.
    pub const fn lanes(self) -> u32 {
        use Type::*;
        match self {
            U16x2 | S16x2 | F16x2 | Bf16x2 | F32x2 => 2,
            E4m3x2 | E5m2x2 | E3m2x2 | E2m3x2 | E2m1x2 | Ue8m0x2 | Ue5m3x2 | S2f6x2 => 2,
            U8x4 | S8x4 | E4m3x4 | E5m2x4 | E3m2x4 | E2m3x4 | E2m1x4 | E2m1p4x4 | Ue8m0x4 => 4,
            B8x16 | B6x16P32 | B4x16P64 => 16,
            _ => 1,
        }
    }

    /// The type of one of its [`lanes`](Self::lanes): `.f16` for `.f16x2`, and itself for a scalar.
    /// PTX has no name for the elements of `.ue5m3x2`, `.s2f6x2` and `.b6x16_p32`.
    ///
    /// ```
    /// use ptx_instructions::Type;
    ///
    /// assert_eq!((Type::S8x4.lanes(), Type::S8x4.element()), (4, Some(Type::S8)));
    /// assert!(Type::S8x4.is_signed() && Type::Bf16x2.is_float() && !Type::B32.is_integer());
    /// ```
    pub const fn element(self) -> Option<Self> {
        use Type::*;
        Some(match self {
            U8x4 => U8,
            S8x4 => S8,
            U16x2 => U16,
            S16x2 => S16,
            F16x2 => F16,
            Bf16x2 => Bf16,
            F32x2 => F32,
            E4m3x2 | E4m3x4 => E4m3,
            E5m2x2 | E5m2x4 => E5m2,
            E3m2x2 | E3m2x4 => E3m2,
            E2m3x2 | E2m3x4 => E2m3,
            E2m1x2 | E2m1x4 | E2m1p4x4 => E2m1,
            Ue8m0x2 | Ue8m0x4 => Ue8m0,
            B8x16 => B8,
            B4x16P64 => B4,
            Ue5m3x2 | S2f6x2 | B6x16P32 => return None,
            scalar => scalar,
        })
    }

    /// How many bits of exponent each of its floats has: 8 for `.f32`. `None` if it holds no floats.
    pub fn exponent_bits(self) -> Option<u32> {
        self.float_widths().map(|(exponent, _)| exponent)
    }

    /// How many bits of mantissa each of its floats stores, without the leading one: 23 for `.f32`.
    pub fn mantissa_bits(self) -> Option<u32> {
        self.float_widths().map(|(_, mantissa)| mantissa)
    }

    fn float_widths(self) -> Option<(u32, u32)> {
        use Type::*;
        Some(match self.element().unwrap_or(self) {
            F64 => (11, 52),
            F32 => (8, 23),
            Tf32 => (8, 10),
            F16 => (5, 10),
            Bf16 => (8, 7),
            E5m2 => (5, 2),
            E4m3 | Ue4m3 => (4, 3),
            E3m2 => (3, 2),
            E2m3 => (2, 3),
            E2m1 => (2, 1),
            Ue8m0 => (8, 0),
            Ue5m3x2 => (5, 3),
            _ => return None,
        })
    }

    /// Whether its elements are signed or unsigned integers. Untyped bits are not.
    pub fn is_integer(self) -> bool {
        matches!(self.element().map(Self::class), Some(TypeClass::Signed | TypeClass::Unsigned))
    }

    /// Whether its elements are signed integers.
    pub fn is_signed(self) -> bool {
        self.element().map(Self::class) == Some(TypeClass::Signed)
    }

    /// Whether its elements are floats, of any format. `.s2f6x2` is fixed-point, and so is not.
    pub fn is_float(self) -> bool {
        self.float_widths().is_some()
    }

    pub(crate) fn class(self) -> TypeClass {
        use Type::*;
        match self {
            Pred => TypeClass::Predicate,
            B1 | B2 | B4 | B8 | B16 | B32 | B64 | B128 | B1024 => TypeClass::Bits,
            U2 | U4 | U8 | U16 | U32 | U64 => TypeClass::Unsigned,
            S2 | S4 | S8 | S16 | S32 | S64 => TypeClass::Signed,
            F16 | F16x2 | F32 | F64 => TypeClass::Float,
            Texref | Samplerref | Surfref => TypeClass::Opaque,
            _ => TypeClass::Alternate,
        }
    }

    /// The type of the same class and twice the width.
    pub(crate) fn widened(self) -> Option<Self> {
        use Type::*;
        Some(match self {
            B8 => B16,
            B16 => B32,
            B32 => B64,
            B64 => B128,
            U8 => U16,
            U16 => U32,
            U32 => U64,
            S8 => S16,
            S16 => S32,
            S32 => S64,
            F16 => F32,
            F32 => F64,
            _ => return None,
        })
    }
}
