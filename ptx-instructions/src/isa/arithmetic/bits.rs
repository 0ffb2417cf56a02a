//! Counting, finding and moving the bits of an integer.

use crate::isa::Clamp;
use crate::{Type, ptx};

/// Counts the bits that are set.
#[ptx{"
    popc.type d, a;

    .type: Type = { .b32, .b64 };

    d: .u32;
    a: .type;
    since 2.0 sm_20;
    effects: none;
    example popc.b64 %r1, %rd1;
"}]
#[non_exhaustive]
pub struct Popc;

/// Counts the leading zeros.
#[ptx{"
    clz.type d, a;

    .type: Type = { .b32, .b64 };

    d: .u32;
    a: .type;
    since 2.0 sm_20;
    effects: none;
    example clz.b64 %r1, %rd1;
"}]
#[non_exhaustive]
pub struct Clz;

/// Finds the highest bit that is not a sign bit.
#[ptx{"
    bfind{.shiftamt}.type d, a;

    .type: Type = { .u32, .u64, .s32, .s64 };

    d: .u32;
    a: .type;
    since 2.0 sm_20;
    effects: none;
    example bfind.shiftamt.u32 %r1, %r2;
"}]
#[non_exhaustive]
pub struct Bfind;

/// Finds the set bit of `mask` that is number `offset`, counted from bit `base`.
#[ptx{"
    fns.type d, mask, base, offset;

    .type: Type = { .b32 };

    d, mask, base, offset: .type;
    since 5.1 sm_30;
    effects: none;
    example fns.b32 %r1, %r2, 0, 1;
"}]
#[non_exhaustive]
pub struct Fns;

/// Reverses the order of the bits.
#[ptx{"
    brev.type d, a;

    .type: Type = { .b32, .b64 };

    d, a: .type;
    since 2.0 sm_20;
    effects: none;
    example brev.b32 %r1, %r2;
"}]
#[non_exhaustive]
pub struct Brev;

/// Extracts `c` bits of `a`, from bit `b` on.
#[ptx{"
    bfe.type d, a, b, c;

    .type: Type = { .u32, .u64, .s32, .s64 };

    d, a: .type;
    b, c: .u32 in 0..=255;
    since 2.0 sm_20;
    effects: none;
    example bfe.u32 %r1, %r2, 8, 4;
"}]
#[non_exhaustive]
pub struct Bfe;

/// Gives `f` the value of `b`, with `d` bits from bit `c` on replaced by those of `a`.
#[ptx{"
    bfi.type f, a, b, c, d;

    .type: Type = { .b32, .b64 };

    f, a, b: .type;
    c, d: .u32 in 0..=255;
    since 2.0 sm_20;
    effects: none;
    example bfi.b32 %r1, %r2, %r3, 8, 4;
"}]
#[non_exhaustive]
pub struct Bfi;

/// Extends the low `b` bits of `a` with their sign or with zeros.
#[ptx{"
    szext.mode.type d, a, b;

    .mode: Clamp = { .clamp, .wrap };
    .type: Type  = { .u32, .s32 };

    d, a: .type;
    b: .u32;
    since 7.6 sm_70;
    effects: none;
    example szext.wrap.s32 %r1, %r2, 12;
"}]
#[non_exhaustive]
pub struct Szext;

/// Makes a mask of `b` bits, from bit `a` on.
#[ptx{"
    bmsk.mode.type d, a, b;

    .mode: Clamp = { .clamp, .wrap };
    .type: Type  = { .b32 };

    d, a, b: .u32;
    since 7.6 sm_70;
    effects: none;
    example bmsk.clamp.b32 %r1, %r2, 4;
"}]
#[non_exhaustive]
pub struct Bmsk;

/// Picks four of the eight bytes of `a` and `b`, as `c` selects.
#[ptx{"
    prmt.type{.mode} d, a, b, c;

    .type: Type = { .b32 };
    .mode       = { .f4e, .b4e, .rc8, .ecl, .ecr, .rc16 };

    d, a, b, c: .type;
    since 2.0 sm_20;
    effects: none;
    example prmt.b32 %r1, %r2, %r3, 0x5410;
"}]
#[non_exhaustive]
pub struct Prmt;
