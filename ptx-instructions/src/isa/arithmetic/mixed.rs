//! Float arithmetic that names more than one type: mixed precision, and four narrow floats at once.

use crate::{Rounding, Type, ptx};

/// Adds floats of several types. Without `.ctype`, `c` has the type of `d`.
#[ptx{"
    add{.rnd}{.sat}.f32.{f16, bf16}               d, a, c  since 8.6 sm_100;
    add{.rnd}.f32x2.{f16x2, bf16x2}.f32x2         d, a, c  since 9.4 sm_107f;
    add{.rz}.ftz.f16x2.f32x2.f32x2                d, a, c  since 9.4 sm_107f;
    add{.rz}.bf16x2.f32x2.f32x2                   d, a, c  since 9.4 sm_107f;
    add{.rn}{.satfinite}.{e4m3x4, e5m2x4}.narrow  d, a, c  since 9.4 sm_100a sm_103a;

    .rnd: Rounding = { .rn, .rz, .rm, .rp };
    .dtype: Type   = { .f32, .f32x2, .f16x2, .bf16x2, .e4m3x4, .e5m2x4 };
    .atype: Type   = { .f16, .bf16, .f16x2, .bf16x2, .f32x2, .narrow };
    .ctype: Type   = { .f32x2 };
    .narrow        = { .e4m3x4, .e5m2x4, .e3m2x4, .e2m3x4, .e2m1x4, .e2m1p4x4, .ue8m0x4 };

    d, c: .dtype;
    a: .atype;
    c: .ctype if .ctype;
    effects: none;
    example add.rn.f32.f16 %f1, %h1, %f2;
"}]
#[non_exhaustive]
pub struct AddMixed;

/// Subtracts floats of several types. Without `.ctype`, `c` has the type of `d`.
#[ptx{"
    sub{.rnd}{.sat}.f32.{f16, bf16}               d, a, c  since 8.6 sm_100;
    sub{.rnd}.f32x2.{f16x2, bf16x2}.f32x2         d, a, c  since 9.4 sm_107f;
    sub{.rz}.ftz.f16x2.f32x2.f32x2                d, a, c  since 9.4 sm_107f;
    sub{.rz}.bf16x2.f32x2.f32x2                   d, a, c  since 9.4 sm_107f;
    sub{.rn}{.satfinite}.{e4m3x4, e5m2x4}.narrow  d, a, c  since 9.4 sm_100a sm_103a;

    .rnd: Rounding = { .rn, .rz, .rm, .rp };
    .dtype: Type   = { .f32, .f32x2, .f16x2, .bf16x2, .e4m3x4, .e5m2x4 };
    .atype: Type   = { .f16, .bf16, .f16x2, .bf16x2, .f32x2, .narrow };
    .ctype: Type   = { .f32x2 };
    .narrow        = { .e4m3x4, .e5m2x4, .e3m2x4, .e2m3x4, .e2m1x4, .e2m1p4x4, .ue8m0x4 };

    d, c: .dtype;
    a: .atype;
    c: .ctype if .ctype;
    effects: none;
    example sub.rn.f32.f16 %f1, %h1, %f2;
"}]
#[non_exhaustive]
pub struct SubMixed;

/// Multiplies floats of several types.
#[ptx{"
    mul.ftz.rz.f16x2.f32x2.f32x2                         d, a, c  since 9.4 sm_107f;
    mul.rz.bf16x2.f32x2.f32x2                            d, a, c  since 9.4 sm_107f;
    mul.bf16x2.bf16x2.f16x2                              d, a, c  since 9.4 sm_107f;
    mul.f16x2.f16x2.bf16x2                               d, a, c  since 9.4 sm_107f;
    mul{.rn}{.satfinite}.{e4m3x4, e5m2x4}.narrow.narrow  d, a, c  since 9.4 sm_100a sm_103a;

    .rnd: Rounding        = { .rn, .rz };
    .dtype: Type          = { .f16x2, .bf16x2, .e4m3x4, .e5m2x4 };
    .atype = .ctype: Type = { .f16x2, .bf16x2, .f32x2, .narrow };
    .narrow               = { .e4m3x4, .e5m2x4, .e3m2x4, .e2m3x4, .e2m1x4, .e2m1p4x4, .ue8m0x4 };

    d: .dtype;
    a: .atype;
    c: .ctype;
    effects: none;
    example mul.rz.bf16x2.f32x2.f32x2 %r1, %rd1, %rd2;
"}]
#[non_exhaustive]
pub struct MulMixed;

/// Computes `a * b + c` on floats of several types. Without `.btype`, `b` has the type of `a`.
#[ptx{"
    fma.rnd{.sat}.f32.{f16, bf16}                        d, a, b, c  since 8.6 sm_100;
    fma.rnd.f32x2.{f16x2, bf16x2}.f32x2.f32x2            d, a, b, c  since 9.4 sm_107f;
    fma{.rn}{.satfinite}.{e4m3x4, e5m2x4}.narrow.narrow  d, a, b, c  since 9.4 sm_100a sm_103a;

    .rnd: Rounding = { .rn, .rz, .rm, .rp };
    .dtype: Type   = { .f32, .f32x2, .e4m3x4, .e5m2x4 };
    .atype: Type   = { .f16, .bf16, .f16x2, .bf16x2, .narrow };
    .btype: Type   = { .f32x2, .narrow };
    .ctype: Type   = { .f32x2 };
    .narrow        = { .e4m3x4, .e5m2x4, .e3m2x4, .e2m3x4, .e2m1x4, .e2m1p4x4, .ue8m0x4 };

    d, c: .dtype;
    a, b: .atype;
    b: .btype if .btype;
    effects: none;
    example fma.rn.f32.bf16 %f1, %rs1, %rs2, %f2;
"}]
#[non_exhaustive]
pub struct FmaMixed;
