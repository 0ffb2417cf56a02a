//! Conversions between types.

use crate::{Fields, Rounding, Type, ptx};

/// Converts one value to another type, or rounds it.
#[ptx{"
    cvt.int.int                                                  d, a;
    cvt.sat.int.int                                              d, a  where can_overflow();
    cvt.frnd{.ftz}{.sat}.float.int                               d, a;
    cvt.irnd{.ftz}{.sat}.int.float                               d, a;
    cvt{.irnd}{.ftz}{.sat}.float.float                           d, a  where .dtype == .atype;

    // To a wider float
    cvt{.ftz}{.sat}.{f32, f64}.f16                               d, a;
    cvt{.ftz}{.sat}.f64.f32                                      d, a;

    // To a narrower float
    cvt.frnd{.ftz}{.sat}.{f16, bf16, f32}.f64                    d, a;
    cvt.frnd{.ftz}{.sat}{.pzo}.{f16, bf16}.f32                   d, a
        where .pzo & .f16 excludes .ftz | .sat;
    cvt.frnd2{.relu}{.satfinite}{.pzo}.{f16, bf16, tf32}.f32     d, a;
    cvt.rna{.satfinite}.tf32.f32                                 d, a;

    // ptxas takes a rounding here even where the result is exact
    cvt{.frnd}{.ftz}.{f16, f32, f64}.bf16                        d, a;
    cvt{.frnd}.bf16.f16                                          d, a;

    .rnd: Rounding = { .frnd, .irnd, .rna };
    .frnd          = { .frnd2, .rm, .rp };
    .frnd2         = { .rn, .rz };
    .irnd          = { .rni, .rzi, .rmi, .rpi };
    .dtype: Type   = { .int, .float, .tf32 };
    .atype: Type   = { .int, .float };
    .int           = { .u8, .u16, .u32, .u64, .s8, .s16, .s32, .s64 };
    .float         = { .f16, .bf16, .f32, .f64 };

    d: .dtype;
    a: .atype;
    d, a: relaxed if .dtype != .{bf16, tf32} & .atype != .bf16;
    a: special if .dtype == .int & .atype == .int;
    where .ftz needs .dtype == .f32 | .atype == .f32;
    where .sat excludes .dtype == .bf16 | .atype == .bf16;
    since 1.4 if .ftz;
    since 1.5 if .ftz & (.dtype == .{u64, s64, f64} | .atype == .{u8, s8});
    since 7.0 sm_80 if .relu | .dtype == .{bf16, tf32};
    since 7.1 sm_80 if .atype == .bf16;
    since 7.8 sm_90 if .atype == .bf16 & (.dtype != .f32 | .ftz);
    since 7.8 sm_90 if .dtype == .bf16 & .atype != .f32;
    since 7.8 sm_90 if .tf32 & .frnd;
    since 8.1 sm_70 if .satfinite;
    since 8.6 sm_100 if .satfinite & .tf32 & .frnd;
    since 9.4 sm_107f if .pzo;
    differs before sm_20 if !.ftz & ((.atype == .f32 & .dtype != .f16) | (.dtype == .f32 & .atype == .f64)):
        it flushes subnormal numbers to zero, as with .ftz;
    differs before 1.5 if !.ftz & .f32 & .{u64, s64, f64} & .atype != .int: it never flushes subnormal numbers;
    effects: none;
    example cvt.rzi.s32.f32 %r1, %f1;
"}]
#[non_exhaustive]
pub struct Cvt;

/// ptxas refuses `.sat` where every value of the source fits the destination.
fn can_overflow(fields: &Fields<'_>) -> Result<(), String> {
    let range = |field| {
        let ty = fields.modifier::<Type>(field)?;
        let signed = matches!(ty, Type::S8 | Type::S16 | Type::S32 | Type::S64);
        Some((signed, ty.bits() - u32::from(signed)))
    };
    match (range("dtype"), range("atype")) {
        (Some((to_signed, to_bits)), Some((from_signed, from_bits)))
            if to_bits >= from_bits && (to_signed || !from_signed) =>
        {
            Err("`.sat` is not allowed where the destination type holds every source value".into())
        }
        _ => Ok(()),
    }
}

/// Converts two or four floats at once, to or from a packed type.
#[ptx{"
    cvt.frnd2{.relu}{.satfinite}{.pzo}.fp16x2type.f32                      d, a, b  since 7.0 sm_80;
    cvt.rs{.relu}{.satfinite}.fp16x2type.f32                               d, a, b, rbits;
    cvt.rs{.relu}.satfinite.{f8x4type, f6x4type, f4x4type}.f32             d, a, rbits;

    // Two .f32 come in `a` and `b`, and a packed pair in `a` alone.
    cvt.frnd2.satfinite{.relu}{.pzo}{.scaled::n1::ue8m0}.{f8x2type, f6x2type, f4x2type}.{f32, fp16x2type}
                                                                           d, a{, b}{, scale-factor};
    cvt.frnd2.satfinite{.relu}{.scaled::n2::ue8m0}.s2f6x2.{f32, bf16x2}    d, a{, b}{, scale-factor};
    cvt.frnd3{.satfinite}.ue8m0x2.{f32, bf16x2}                            d, a{, b};
    cvt.{rn, rz, rp}{.satfinite}{.scaled::n1::ue8m0}.ue5m3x2.{f32, fp16x2type}
                                                                           d, a{, b}{, scale-factor};

    // And back
    cvt.rn{.relu}.f16x2.{f8x2type, f6x2type, f4x2type}                     d, a;
    cvt.rn.bf16x2.ue8m0x2                                                  d, a;
    cvt.rn.f16x2.ue5m3x2                                                   d, a;
    cvt.rn{.relu}{.satfinite}{.scaled::n2::ue8m0}.bf16x2.{f8x2type, f6x2type, f4x2type}
                                                                           d, a{, scale-factor}  since 9.2 all_families!();
    cvt.rn{.satfinite}{.relu}{.scaled::n2::ue8m0}.bf16x2.s2f6x2            d, a{, scale-factor};
    cvt.rn{.satfinite}{.scaled::n2::ue8m0}.bf16x2.ue5m3x2                  d, a{, scale-factor};

    .rnd: Rounding = { .frnd2, .frnd3, .rs since 8.7 sm_100a sm_103a sm_107a };
    .frnd2         = { .rn, .rz };
    .frnd3         = { .rz, .rp };
    .scaled        = { .scaled::n1::ue8m0, .scaled::n2::ue8m0 };
    .dtype: Type   = { .fp16x2type, .f8x2type, .f6x2type, .f4x2type, .f8x4type, .f6x4type, .f4x4type,
                       .ue8m0x2, .ue5m3x2, .s2f6x2 };
    .atype: Type   = { .f32, .fp16x2type, .f8x2type, .f6x2type, .f4x2type, .ue8m0x2, .ue5m3x2, .s2f6x2 };
    .fp16x2type    = { .f16x2, .bf16x2 };
    .f8x2type      = { .e4m3x2, .e5m2x2 };
    .f6x2type      = { .e2m3x2, .e3m2x2 };
    .f4x2type      = { .e2m1x2 };
    .f8x4type      = { .e4m3x4, .e5m2x4 };
    .f6x4type      = { .e2m3x4, .e3m2x4 };
    .f4x4type      = { .e2m1x4 };

    d: .dtype;
    d: .b16 if .dtype == .s2f6x2;
    a: .atype;
    a: .f32|.b32[4] exact braced if .{f8x4type, f6x4type, f4x4type};
    a: .b32 reg if .atype == .bf16x2 & (.f4x2type | .scaled::n1::ue8m0);
    b: .atype with .f32 & !.{f8x4type, f6x4type, f4x4type};
    d, a, b: relaxed if .f16x2 & .f32;
    rbits: .b32 exact reg;
    scale-factor: .b8 exact reg with .scaled;
    scale-factor: .b16 if .scaled::n2::ue8m0;
    where .scaled excludes .rp;
    since 7.8 sm_90 | 8.1 sm_89 if .f8x2type;
    since 8.1 if .satfinite & .dtype == .fp16x2type;
    since 8.6 all_families!() if .{f6x2type, f4x2type, ue8m0x2};
    since 9.1 all_families!() if .dtype == .{f8x2type, f6x2type, f4x2type} & .atype == .bf16x2;
    since 9.1 if .dtype == .{f6x2type, f4x2type} & .atype == .f16x2;
    since 9.1 tcgen05_chips!() sm_120a sm_121a if .s2f6x2;
    since 9.4 sm_107f if .pzo | .scaled::n1::ue8m0 | .ue5m3x2 | (.rz & .{f8x2type, f6x2type, f4x2type, s2f6x2});
    effects: none;
    example cvt.rn.satfinite.e4m3x2.f32 %rs1, %f1, %f2;
"}]
#[non_exhaustive]
pub struct CvtMulti;

/// Narrows two integers and packs them, filling the bits that remain from `c`.
#[ptx{"
    cvt.pack.sat.{u16, s16}.atype              d, a, b;
    cvt.pack.sat.{u8, s8}.atype.ctype          d, a, b, c;
    cvt.pack.sat.{u4, s4, u2, s2}.atype.ctype  d, a, b, c  since sm_75;

    .dtype: Type = { .u16, .s16, .u8, .s8, .u4, .s4, .u2, .s2 };
    .atype: Type = { .s32 };
    .ctype: Type = { .b32 };

    d: .u32 relaxed;
    a, b: .atype relaxed;
    c: .ctype relaxed;
    since 6.5 sm_72;
    effects: none;
    example cvt.pack.sat.u8.s32.b32 %r1, %r2, %r3, 0;
"}]
#[non_exhaustive]
pub struct CvtPack;
