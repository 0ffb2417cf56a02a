//! The arithmetic that only integers have.

use crate::isa::Part;
use crate::{Type, ptx};

/// Adds two integers and the carry flag.
#[ptx{"
    addc{.sat}.type               d, a, b  where .sat needs .s32;
    addc.cc.{u32, s32, u64, s64}  d, a, b  since 4.3 sm_20 if .{u64, s64};

    .type: Type = { .u16, .u32, .u64, .s16, .s32, .s64 };

    d, a, b: .type;
    since 1.2;
    effects: reads(carry);
    effects: writes(carry) if .cc;
    example addc.cc.u32 %r1, %r2, %r3;
"}]
#[non_exhaustive]
pub struct Addc;

/// Subtracts `b` and the borrow in the carry flag from `a`.
#[ptx{"
    subc{.sat}.type               d, a, b  where .sat needs .s32;
    subc.cc.{u32, s32, u64, s64}  d, a, b  since 4.3 sm_20 if .{u64, s64};

    .type: Type = { .u16, .u32, .u64, .s16, .s32, .s64 };

    d, a, b: .type;
    since 1.3;
    effects: reads(carry);
    effects: writes(carry) if .cc;
    example subc.cc.u32 %r1, %r2, %r3;
"}]
#[non_exhaustive]
pub struct Subc;

/// Adds half of `a * b`, `c` and the carry flag.
#[ptx{"
    madc.mode {.sat}.type               d, a, b, c  where .sat needs .hi & .s32;
    madc.mode .cc.{u32, s32, u64, s64}  d, a, b, c  since 4.3 if .{u64, s64};

    .mode: Part = { .hi, .lo };
    .type: Type = { .u16, .u32, .u64, .s16, .s32, .s64 };

    d, a, b, c: .type;
    since 3.0 sm_20;
    effects: reads(carry);
    effects: writes(carry) if .cc;
    example madc.hi.cc.u32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Madc;

/// Multiplies and adds without carries, as polynomials over two elements.
#[ptx{"
    clmad.mode .type d, a, b, c;

    .mode: Part = { .hi, .lo };
    .type: Type = { .u64, .s64 };

    d, a, b, c: .type;
    since 9.3 sm_80;
    effects: none;
    example clmad.lo.u64 %rd1, %rd2, %rd3, %rd4;
"}]
#[non_exhaustive]
pub struct Clmad;

/// Multiplies two 24-bit integers.
#[ptx{"
    mul24.mode .type d, a, b;

    .mode: Part = { .hi, .lo };
    .type: Type = { .u32, .s32 };

    d, a, b: .type;
    effects: none;
    example mul24.lo.s32 %r1, %r2, %r3;
"}]
#[non_exhaustive]
pub struct Mul24;

/// Multiplies two 24-bit integers and adds `c`.
#[ptx{"
    mad24.mode {.sat}.type d, a, b, c;

    .mode: Part = { .hi, .lo };
    .type: Type = { .u32, .s32 };

    d, a, b, c: .type;
    where .sat needs .hi & .s32;
    effects: none;
    example mad24.lo.s32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Mad24;

/// Adds the distance between `a` and `b` to `c`.
#[ptx{"
    sad.type d, a, b, c;

    .type: Type = { .u16, .u32, .u64, .s16, .s32, .s64 };

    d, a, b, c: .type;
    effects: none;
    example sad.u32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Sad;

/// Takes the remainder of `a / b`.
#[ptx{"
    rem.type d, a, b;

    .type: Type = { .u16, .u32, .u64, .s16, .s32, .s64 };

    d, a, b: .type;
    effects: none;
    example rem.u32 %r1, %r2, 10;
"}]
#[non_exhaustive]
pub struct Rem;

/// Adds the dot product of two vectors of four bytes to `c`.
#[ptx{"
    dp4a.atype.btype d, a, b, c;

    .atype = .btype: Type = { .u32, .s32 };

    d, c: .s32;
    d, c: .u32 if .atype == .u32 & .btype == .u32;
    a: .atype;
    b: .btype;
    since 5.0 sm_61;
    effects: none;
    example dp4a.u32.s32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Dp4a;

/// Adds the dot product of the two halves of `a` and two bytes of `b` to `c`.
#[ptx{"
    dp2a.mode .atype.btype d, a, b, c;

    .mode: Part           = { .hi, .lo };
    .atype = .btype: Type = { .u32, .s32 };

    d, c: .s32;
    d, c: .u32 if .atype == .u32 & .btype == .u32;
    a: .atype;
    b: .btype;
    since 5.0 sm_61;
    effects: none;
    example dp2a.lo.s32.s32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Dp2a;
