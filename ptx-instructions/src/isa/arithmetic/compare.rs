//! Comparison and selection.

use crate::isa::Op;
use crate::{Comparison, Type, ptx};

/// Compares `a` with `b`, combines the result with `c`, and writes it as a number.
#[ptx{"
    set.cmp{.op}{.ftz}.{u32, s32, f32}.stype     d, a, b{, {!}c};
    set.cmp{.op}{.ftz}.f16.stype                 d, a, b{, {!}c}  since 4.2 sm_53;
    set.cmp{.op}{.ftz}.f16.f16                   d, a, b{, {!}c}  since 4.2 sm_53;
    set.cmp{.op}{.ftz}.f16x2.f16x2               d, a, b{, {!}c}  since 4.2 sm_53;
    set.cmp{.op}{.ftz}.{u16, s16, u32, s32}.f16  d, a, b{, {!}c}  since 6.5 sm_53;
    set.cmp{.op}{.ftz}.{u32, s32}.f16x2          d, a, b{, {!}c}  since 6.5 sm_53;
    set.cmp{.op}.bf16.stype                      d, a, b{, {!}c}  since 7.8 sm_90;
    set.cmp{.op}.bf16.{f16, bf16}                d, a, b{, {!}c}  since 7.8 sm_90;
    set.cmp{.op}.{u16, s16, u32, s32}.bf16       d, a, b{, {!}c}  since 7.8 sm_90;
    set.cmp{.op}.{u32, s32, bf16x2}.bf16x2       d, a, b{, {!}c}  since 7.8 sm_90;

    .cmp: Comparison = { .eq, .ne, .lt, .le, .gt, .ge, .unsigned, .unordered };
    .unsigned        = { .lo, .ls, .hi, .hs };
    .unordered       = { .equ, .neu, .ltu, .leu, .gtu, .geu, .num, .nan };
    .op: Op          = { .and, .or, .xor };
    .dtype: Type     = { .u16, .s16, .u32, .s32, .f16, .f16x2, .bf16, .bf16x2, .f32 };
    .atype: Type     = { .stype, .f16, .f16x2, .bf16, .bf16x2 };
    .stype           = { .b16, .b32, .b64, .u16, .u32, .u64, .s16, .s32, .s64, .f32, .f64 };

    d: .dtype;
    a, b: .atype;
    c: .pred;
    c: reg if .{bf16, bf16x2};
    where .op iff c;
    where .atype == .{b16, b32, b64} needs .{eq, ne};
    where .unsigned needs .atype == .{u16, u32, u64};
    where .unordered needs .atype == .{f16, f16x2, bf16, bf16x2, f32, f64};
    where .ftz needs .atype == .{f16, f16x2, f32};
    since 1.4 if .ftz;
    differs before sm_20 if .atype == .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example set.lt.u32.f32 %r1, %f1, %f2;
"}]
#[non_exhaustive]
pub struct Set;

/// Compares the packed integers of `a` and `b` one by one.
#[ptx{"
    set.cmp.type d, a, b;

    .cmp: Comparison = { .eq, .ne, .lt, .le, .gt, .ge, .lo, .ls, .hi, .hs };
    .type: Type      = { .u8x4, .s8x4, .u16x2, .s16x2 };

    d, a, b: .type;
    where .{lo, ls, hi, hs} needs .{u8x4, u16x2};
    since 9.4 sm_107f;
    effects: none;
    example set.lt.u8x4 %r1, %r2, %r3;
"}]
#[non_exhaustive]
pub struct SetPacked;

/// Compares `a` with `b`, combines the result with `c`, and writes it as a predicate.
#[ptx{"
    setp.{eq, ne}{.op}.bits     p{|q}, a, b{, {!}c};
    setp.cmp{.op}{.ftz}.number  p{|q}, a, b{, {!}c};

    .cmp: Comparison = { .eq, .ne, .lt, .le, .gt, .ge, .unsigned, .unordered };
    .unsigned        = { .lo, .ls, .hi, .hs };
    .unordered       = { .equ, .neu, .ltu, .leu, .gtu, .geu, .num, .nan };
    .op: Op          = { .and, .or, .xor };
    .type: Type      = { .bits, .number };
    .bits            = { .b16, .b32, .b64 };
    .number          = { .u16, .u32, .u64, .s16, .s32, .s64, .float };
    .float           = { .f16, .f16x2, .bf16, .bf16x2, .f32, .f64 };

    p, q: .pred sink;
    a, b: .type;
    c: .pred;
    c: reg if .{bf16, bf16x2};
    where .op iff c;
    where .unsigned needs .{u16, u32, u64};
    where .unordered needs .float;
    where .ftz needs .{f16, f16x2, f32};
    where q excludes .{f16, bf16};
    where p is sink excludes q is sink;
    since 1.4 if .ftz;
    since 4.2 sm_53 if .{f16, f16x2};
    since 7.8 sm_90 if .{bf16, bf16x2};
    differs before sm_20 if .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example setp.lt.s32 %p1, %r1, %r2;
"}]
#[non_exhaustive]
pub struct Setp;

/// Takes `a` if the predicate `c` is true, else `b`.
#[ptx{"
    selp.type d, a, b, c;

    .type: Type = { .b16, .b32, .b64, .u16, .u32, .u64, .s16, .s32, .s64, .f32, .f64 };

    d, a, b: .type;
    c: .pred;
    effects: none;
    example selp.b32 %r1, %r2, 0, %p1;
"}]
#[non_exhaustive]
pub struct Selp;

/// Takes `a` if `c` is at least zero, else `b`.
#[ptx{"
    slct{.ftz}.dtype.ctype d, a, b, c;

    .dtype: Type = { .b16, .b32, .b64, .u16, .u32, .u64, .s16, .s32, .s64, .f32, .f64 };
    .ctype: Type = { .s32, .f32 };

    d, a, b: .dtype;
    c: .ctype;
    where .ftz needs .ctype == .f32;
    since 1.4 if .ftz;
    differs before sm_20 if .ctype == .f32 & !.ftz: it flushes subnormal numbers to zero, as with .ftz;
    effects: none;
    example slct.u32.s32 %r1, %r2, %r3, %r4;
"}]
#[non_exhaustive]
pub struct Slct;
