//! The arithmetic that integers and floats share.

use crate::isa::{Part, Precision};
use crate::{Rounding, Type, ptx};

/// Adds two values of one type.
#[ptx{"
    add{.sat}.int                      d, a, b  where .sat excludes .{u16, s16, u64, s64};
    add.cc.{u32, s32, u64, s64}        d, a, b  since 1.2;
    add{.sat}.{u16x2, s16x2}           d, a, b  since 8.0 sm_90;
    add{.sat}.{u8x4, s8x4}             d, a, b  since 9.2 packed_byte_families!();
    add{.rnd}{.ftz}{.sat}.f32          d, a, b  since 2.0 sm_20 if .{rm, rp};
    add{.rnd}{.ftz}.f32x2              d, a, b  since 8.6 sm_100;
    add{.rnd}.f64                      d, a, b  since 1.2 sm_13 if .{rm, rp};
    add{.rn}{.ftz}{.sat}.{f16, f16x2}  d, a, b  since 4.2 sm_53;
    add{.rn}.{bf16, bf16x2}            d, a, b  since 7.8 sm_90;

    .type: Type    = { .int, .u16x2, .s16x2, .u8x4, .s8x4, .float };
    .int           = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .float         = { .f16, .f16x2, .bf16, .bf16x2, .f32, .f32x2, .f64 };
    .rnd: Rounding = { .rn, .rz, .rm, .rp };

    d, a, b: .type;
    since 1.4 if .ftz;
    since 4.3 sm_20 if .cc & .{u64, s64};
    since 9.2 packed_byte_families!() if .sat & .{u32, u16x2, s16x2};
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: writes(carry) if .cc;
    example add.s32 %r1, %r2, 1;
"}]
#[non_exhaustive]
pub struct Add;

/// Subtracts `b` from `a`, both of one type.
#[ptx{"
    sub{.sat}.int                      d, a, b  where .sat needs .s32;
    sub.cc.{u32, s32, u64, s64}        d, a, b  since 1.3;
    sub{.sat}.{u8x4, s8x4}             d, a, b  since 9.2 packed_byte_families!();
    sub{.rnd}{.ftz}{.sat}.f32          d, a, b  since 2.0 sm_20 if .{rm, rp};
    sub{.rnd}{.ftz}.f32x2              d, a, b  since 8.6 sm_100;
    sub{.rnd}.f64                      d, a, b  since 1.2 sm_13 if .{rm, rp};
    sub{.rn}{.ftz}{.sat}.{f16, f16x2}  d, a, b  since 4.2 sm_53;
    sub{.rn}.{bf16, bf16x2}            d, a, b  since 7.8 sm_90;

    .type: Type    = { .int, .u8x4, .s8x4, .float };
    .int           = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .float         = { .f16, .f16x2, .bf16, .bf16x2, .f32, .f32x2, .f64 };
    .rnd: Rounding = { .rn, .rz, .rm, .rp };

    d, a, b: .type;
    since 1.4 if .ftz;
    since 4.3 sm_20 if .cc & .{u64, s64};
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: writes(carry) if .cc;
    example sub.rn.f32 %f1, %f2, %f3;
"}]
#[non_exhaustive]
pub struct Sub;

/// Multiplies two values of one type.
#[ptx{"
    mul.mode .int                      d, a, b  where .wide excludes .{u64, s64};
    mul{.rnd}{.ftz}{.sat}.f32          d, a, b  since 2.0 sm_20 if .{rm, rp};
    mul{.rnd}{.ftz}.f32x2              d, a, b  since 8.6 sm_100;
    mul{.rnd}.f64                      d, a, b  since 1.2 sm_13 if .{rm, rp};
    mul{.rn}{.ftz}{.sat}.{f16, f16x2}  d, a, b  since 4.2 sm_53;
    mul{.rn}.{bf16, bf16x2}            d, a, b  since 7.8 sm_90;

    .mode: Part    = { .hi, .lo, .wide };
    .type: Type    = { .int, .f16, .f16x2, .bf16, .bf16x2, .f32, .f32x2, .f64 };
    .int           = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .rnd: Rounding = { .rn, .rz, .rm, .rp };

    d, a, b: .type;
    d: wide(.type) if .wide;
    since 1.4 if .ftz;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example mul.wide.s32 %rd1, %r1, 4;
"}]
#[non_exhaustive]
pub struct Mul;

/// Computes `a * b + c`.
#[ptx{"
    mad.mode {.sat}.int                    d, a, b, c  where .sat needs .hi & .s32;
    mad.{hi, lo} .cc.{u32, s32, u64, s64}  d, a, b, c  since 3.0 sm_20;
    mad.rnd{.ftz}{.sat}.f32                d, a, b, c  since 2.0 sm_20;
    mad.rnd.f64                            d, a, b, c  since 1.2 sm_13 if .{rm, rp};
    mad{.ftz}{.sat}.f32                    d, a, b, c  until 3.2 sm_20;
    mad.f64                                d, a, b, c  until 1.4;

    .mode: Part    = { .hi, .lo, .wide };
    .type: Type    = { .int, .f32, .f64 };
    .int           = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .rnd: Rounding = { .rn, .rz, .rm, .rp };

    d, a, b, c: .type;
    d, c: wide(.type) if .wide;
    where .wide excludes .{u64, s64};
    since 1.4 if .ftz;
    since 4.3 if .cc & .{u64, s64};
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: writes(carry) if .cc;
    example mad.lo.s32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Mad;

/// Divides `a` by `b`.
#[ptx{"
    div.int               d, a, b;
    div.approx{.ftz}.f32  d, a, b  since 1.4;
    div.full {.ftz}.f32   d, a, b  since 1.4;
    div.rnd{.ftz}.f32     d, a, b  since 2.0 sm_20;
    div.rnd.f64           d, a, b  since 2.0 sm_20 if !.rn;
    div.{f32, f64}        d, a, b  until 1.4;

    .precision: Precision = { .approx, .full };
    .type: Type           = { .int, .f32, .f64 };
    .int                  = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .rnd: Rounding        = { .rn, .rz, .rm, .rp };

    d, a, b: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example div.rn.f32 %f1, %f2, %f3;
"}]
#[non_exhaustive]
pub struct Div;

/// Takes the absolute value.
#[ptx{"
    abs.{s16, s32, s64, f64}  d, a;
    abs{.ftz}.f32             d, a  since 1.4 if .ftz;
    abs{.ftz}.{f16, f16x2}    d, a  since 6.5 sm_53;
    abs.{bf16, bf16x2}        d, a  since 7.0 sm_80;

    .type: Type = { .s16, .s32, .s64, .f16, .f16x2, .bf16, .bf16x2, .f32, .f64 };

    d, a: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example abs.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Abs;

/// Changes the sign.
#[ptx{"
    neg.{s16, s32, s64, f64}  d, a;
    neg.s8x4                  d, a  since 9.2 packed_byte_families!();
    neg{.ftz}.f32             d, a  since 1.4 if .ftz;
    neg{.ftz}.{f16, f16x2}    d, a  since 5.1 sm_53;
    neg.{bf16, bf16x2}        d, a  since 7.0 sm_80;

    .type: Type = { .s16, .s32, .s64, .s8x4, .f16, .f16x2, .bf16, .bf16x2, .f32, .f64 };

    d, a: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example neg.s32 %r1, %r2;
"}]
#[non_exhaustive]
pub struct Neg;

/// Takes the smallest of two or three values.
#[ptx{"
    min{.relu}.int                              d, a, b     since 8.0 sm_90 if .relu;
    min{.relu}.{u16x2, s16x2}                   d, a, b     since 8.0 sm_90;
    min{.relu}.{u8x4, s8x4}                     d, a, b     since 9.2 packed_byte_families!();
    min{.ftz}{.NaN}{.xorsign.abs}.f32           d, a, b;
    min{.ftz}{.NaN}{.abs}.f32                   d, a, b, c  since 8.8 sm_100;
    min.f64                                     d, a, b;
    min{.ftz}{.NaN}{.xorsign.abs}.{f16, f16x2}  d, a, b     since 7.0 sm_80;
    min{.NaN}{.xorsign.abs}.{bf16, bf16x2}      d, a, b     since 7.0 sm_80;

    .type: Type = { .int, .u16x2, .s16x2, .u8x4, .s8x4, .float };
    .int        = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .float      = { .f16, .f16x2, .bf16, .bf16x2, .f32, .f64 };

    d, a, b, c: .type;
    where .relu needs .{s32, s16x2, s8x4};
    since 1.4 if .ftz;
    since 7.0 sm_80 if .NaN;
    since 7.2 sm_86 if .xorsign;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example min.NaN.f32 %f1, %f2, %f3;
"}]
#[non_exhaustive]
pub struct Min;

/// Takes the largest of two or three values.
#[ptx{"
    max{.relu}.int                              d, a, b     since 8.0 sm_90 if .relu;
    max{.relu}.{u16x2, s16x2}                   d, a, b     since 8.0 sm_90;
    max{.relu}.{u8x4, s8x4}                     d, a, b     since 9.2 packed_byte_families!();
    max{.ftz}{.NaN}{.xorsign.abs}.f32           d, a, b;
    max{.ftz}{.NaN}{.abs}.f32                   d, a, b, c  since 8.8 sm_100;
    max.f64                                     d, a, b;
    max{.ftz}{.NaN}{.xorsign.abs}.{f16, f16x2}  d, a, b     since 7.0 sm_80;
    max{.NaN}{.xorsign.abs}.{bf16, bf16x2}      d, a, b     since 7.0 sm_80;

    .type: Type = { .int, .u16x2, .s16x2, .u8x4, .s8x4, .float };
    .int        = { .u16, .u32, .u64, .s16, .s32, .s64 };
    .float      = { .f16, .f16x2, .bf16, .bf16x2, .f32, .f64 };

    d, a, b, c: .type;
    where .relu needs .{s32, s16x2, s8x4};
    since 1.4 if .ftz;
    since 7.0 sm_80 if .NaN;
    since 7.2 sm_86 if .xorsign;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example max.NaN.f32 %f1, %f2, %f3;
"}]
#[non_exhaustive]
pub struct Max;
