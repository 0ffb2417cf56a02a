//! The arithmetic that only floats have.

use crate::isa::Precision;
use crate::{Rounding, Type, ptx};

/// Computes `a * b + c` with one rounding, all in one type.
#[ptx{"
    fma.rnd{.ftz}{.sat}.f32                       d, a, b, c  since 2.0 sm_20;
    fma.rnd{.ftz}.f32x2                           d, a, b, c  since 8.6 sm_100;
    fma.rnd.f64                                   d, a, b, c  since sm_13 if .{rm, rp};
    fma.rn{.oob}{.ftz}{.sat}{.relu}.{f16, f16x2}  d, a, b, c  since 4.2 sm_53;
    fma.rnd{.oob}{.relu}.{bf16, bf16x2}           d, a, b, c  since 7.0 sm_80;

    .rnd: Rounding = { .rn, .rz, .rm, .rp };
    .type: Type    = { .f16, .f16x2, .bf16, .bf16x2, .f32, .f32x2, .f64 };

    d, a, b, c: .type;
    where .sat excludes .relu;
    where .oob excludes .ftz;
    since 1.4;
    since 7.0 sm_80 if .relu;
    since 8.1 sm_90 if .oob;
    effects: none;
    example fma.rn.f32 %f1, %f2, %f3, %f4;
"}]
#[non_exhaustive]
pub struct Fma;

/// Tests whether a float belongs to a class.
#[ptx{"
    testp.class.type p, a;

    .class      = { .finite, .infinite, .number, .notanumber, .normal, .subnormal };
    .type: Type = { .f32, .f64 };

    p: .pred;
    a: .type;
    since 2.0 sm_20;
    effects: none;
    example testp.finite.f32 %p1, %f1;
"}]
#[non_exhaustive]
pub struct Testp;

/// Takes `b` with the sign of `a`.
#[ptx{"
    copysign.type d, a, b;

    .type: Type = { .f32, .f64 };

    d, a, b: .type;
    since 2.0 sm_20;
    effects: none;
    example copysign.f32 %f1, %f2, %f3;
"}]
#[non_exhaustive]
pub struct Copysign;

/// Takes the reciprocal.
#[ptx{"
    rcp.precision{.ftz}.f32     d, a  since 1.4;
    rcp.precision.ftz.f64       d, a  since 2.1 sm_20;
    rcp.rnd{.ftz}.f32           d, a  since 2.0 sm_20;
    rcp.rn{.ftz}.f64            d, a  since 1.4;
    rcp.{rz, rm, rp}{.ftz}.f64  d, a  since 2.0 sm_20;
    rcp.f32                     d, a  until 1.4;

    .precision: Precision = { .approx };
    .rnd: Rounding        = { .rn, .rz, .rm, .rp };
    .type: Type           = { .f32, .f64 };

    d, a: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example rcp.approx.ftz.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Rcp;

/// Takes the square root.
#[ptx{"
    sqrt.precision{.ftz}.f32  d, a  since 1.4;
    sqrt.rnd{.ftz}.f32        d, a  since 2.0 sm_20;
    sqrt.rnd.f64              d, a  since 2.0 sm_20 if !.rn;
    sqrt.type                 d, a  until 1.4;

    .precision: Precision = { .approx };
    .rnd: Rounding        = { .rn, .rz, .rm, .rp };
    .type: Type           = { .f32, .f64 };

    d, a: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    differs before 4.0 if .f64 & .rn: ptxas computes it with another routine;
    effects: none;
    example sqrt.rn.f64 %fd1, %fd2;
"}]
#[non_exhaustive]
pub struct Sqrt;

/// Takes the reciprocal of the square root.
#[ptx{"
    rsqrt.precision{.ftz}.type  d, a  since 1.4;
    rsqrt.type                  d, a  until 1.4;

    .precision: Precision = { .approx };
    .type: Type           = { .f32, .f64 };

    d, a: .type;
    since 4.0 sm_20 if .ftz & .f64;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    differs before 4.0 if .f64: ptxas computes it with another routine;
    effects: none;
    example rsqrt.approx.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Rsqrt;

/// Takes the sine.
#[ptx{"
    sin.precision{.ftz}.type    d, a  since 1.4;
    sin.precision.2pi.ftz.type  d, a  since 9.5;
    sin.type                    d, a  until 1.4;

    .precision: Precision = { .approx };
    .type: Type           = { .f32 };

    d, a: .type;
    effects: none;
    example sin.approx.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Sin;

/// Takes the cosine.
#[ptx{"
    cos.precision{.ftz}.type    d, a  since 1.4;
    cos.precision.2pi.ftz.type  d, a  since 9.5;
    cos.type                    d, a  until 1.4;

    .precision: Precision = { .approx };
    .type: Type           = { .f32 };

    d, a: .type;
    effects: none;
    example cos.approx.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Cos;

/// Takes the logarithm to base 2.
#[ptx{"
    lg2.precision{.ftz}.type  d, a  since 1.4;
    lg2.type                  d, a  until 1.4;

    .precision: Precision = { .approx };
    .type: Type           = { .f32 };

    d, a: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example lg2.approx.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Lg2;

/// Raises 2 to a power.
#[ptx{"
    ex2.precision{.ftz}.f32           d, a  since 1.4;
    ex2.precision.{f16, f16x2}        d, a  since 7.0 sm_75;
    ex2.precision.ftz.{bf16, bf16x2}  d, a  since 7.8 sm_90;
    ex2.f32                           d, a  until 1.4;

    .precision: Precision = { .approx };
    .type: Type           = { .f16, .f16x2, .bf16, .bf16x2, .f32 };

    d, a: .type;
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example ex2.approx.ftz.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Ex2;

/// Takes the hyperbolic tangent.
#[ptx{"
    tanh.precision.type d, a;

    .precision: Precision = { .approx };
    .type: Type           = { .f16, .f16x2, .bf16, .bf16x2, .f32 };

    d, a: .type;
    since 7.0 sm_75;
    since 7.8 sm_90 if .{bf16, bf16x2};
    effects: none;
    example tanh.approx.f32 %f1, %f2;
"}]
#[non_exhaustive]
pub struct Tanh;
