//! Logic and shifts.

use crate::isa::{Clamp, Op};
use crate::{Type, ptx};

/// Sets the bits that are set in both `a` and `b`.
#[ptx{"
    and.type d, a, b;

    .type: Type = { .pred, .b16, .b32, .b64 };

    d, a, b: .type;
    effects: none;
    example and.b32 %r1, %r2, 0xFF;
"}]
#[non_exhaustive]
pub struct And;

/// Sets the bits that are set in `a` or `b`.
#[ptx{"
    or.type d, a, b;

    .type: Type = { .pred, .b16, .b32, .b64 };

    d, a, b: .type;
    effects: none;
    example or.b32 %r1, %r2, 0xFF;
"}]
#[non_exhaustive]
pub struct Or;

/// Sets the bits that are set in exactly one of `a` and `b`.
#[ptx{"
    xor.type d, a, b;

    .type: Type = { .pred, .b16, .b32, .b64 };

    d, a, b: .type;
    effects: none;
    example xor.b32 %r1, %r2, 0xFF;
"}]
#[non_exhaustive]
pub struct Xor;

/// Inverts every bit.
#[ptx{"
    not.type d, a;

    .type: Type = { .pred, .b16, .b32, .b64 };

    d, a: .type;
    effects: none;
    example not.pred %p1, %p2;
"}]
#[non_exhaustive]
pub struct Not;

/// Gives 1 for zero and 0 for any other value.
#[ptx{"
    cnot.type d, a;

    .type: Type = { .b16, .b32, .b64 };

    d, a: .type;
    effects: none;
    example cnot.b32 %r1, %r2;
"}]
#[non_exhaustive]
pub struct Cnot;

/// Combines the bits of three values by the truth table `lut`.
#[ptx{"
    lop3.type     d, a, b, c, lut       since 4.3 sm_50;
    lop3.op.type  d|p, a, b, c, lut, q  since 8.2 sm_70;

    .op: Op     = { .and, .or };
    .type: Type = { .b32 };

    d, a, b, c: .type;
    d: sink;
    lut: .u32 const;
    p, q: .pred;
    effects: none;
    example lop3.b32 %r1, %r2, %r3, %r4, 0x96;
"}]
#[non_exhaustive]
pub struct Lop3;

/// Shifts the 64 bits of `b` and `a` by `c`, and keeps the half that they move towards.
#[ptx{"
    shf.direction .mode.type d, a, b, c;

    .direction   = { .l, .r };
    .mode: Clamp = { .clamp, .wrap };
    .type: Type  = { .b32 };

    d, a, b: .type;
    c: .u32;
    since 3.1 sm_32;
    effects: none;
    example shf.l.wrap.b32 %r1, %r2, %r2, 7;
"}]
#[non_exhaustive]
pub struct Shf;

/// Shifts `a` left by `b` bits.
#[ptx{"
    shl.type d, a, b;

    .type: Type = { .b16, .b32, .b64 };

    d, a: .type;
    b: .u32;
    effects: none;
    example shl.b64 %rd1, %rd2, 3;
"}]
#[non_exhaustive]
pub struct Shl;

/// Shifts `a` right by `b` bits, keeping the sign of a signed type.
#[ptx{"
    shr.type d, a, b;

    .type: Type = { .b16, .b32, .b64, .u16, .u32, .u64, .s16, .s32, .s64 };

    d, a: .type;
    b: .u32;
    effects: none;
    example shr.s32 %r1, %r2, 31;
"}]
#[non_exhaustive]
pub struct Shr;
