//! Operations in which the lanes of a warp take part together.

use crate::isa::Op;
use crate::{Type, ptx};

/// Reads `a` from the lane that `b` and `c` select. `p` tells whether that lane was in range.
#[ptx{"
    shfl.sync.mode.type d{|p}, a, b, c, membermask since 6.0;
    shfl.mode.type      d{|p}, a, b, c             until 6.4 sm_70;

    .mode       = { .up, .down, .bfly, .idx };
    .type: Type = { .b32 };

    d, a, b, c: .type;
    p: .pred sink;
    membermask: .u32;
    a: pooled if .idx & c in {31};

    since 3.0 sm_30;
    differs before sm_70 if !.sync: the threads of a warp run in step, which code without a barrier may rely on;
    limited before sm_70 if .sync: all the threads that it names must reach it together;
    effects: convergent(warp);
    effects: synchronizes(warp) if .sync;
    effects: divergent if !(.idx & c in {31});
    example shfl.sync.bfly.b32 %r1|%p1, %r2, 16, 31, 0xffffffff;
"}]
#[non_exhaustive]
pub struct Shfl;

/// Combines a predicate across the warp, or gathers it into a mask.
#[ptx{"
    vote.sync.mode.type d, {!}a, membermask since 6.0 sm_30;
    vote.mode.type      d, {!}a             until 6.4 sm_70;

    .mode       = { .all, .any, .uni, .ballot };
    .type: Type = { .pred, .b32 };

    d: .type;
    a: .pred pooled;
    membermask: .u32;

    where .ballot iff .b32;
    since 1.2 sm_12;
    since 2.0 sm_20 if .ballot;
    differs before sm_70 if !.sync: the threads of a warp run in step, which code without a barrier may rely on;
    limited before sm_70 if .sync: all the threads that it names must reach it together;
    effects: convergent(warp);
    effects: synchronizes(warp) if .sync;
    example vote.sync.ballot.b32 %r1, %p1, 0xffffffff;
"}]
#[non_exhaustive]
pub struct Vote;

/// Finds the lanes that hold the same value of `a`.
#[ptx{"
    match.mode.sync.type d{|p}, a, membermask;

    .mode       = { .any, .all };
    .type: Type = { .b32, .b64 };

    d, membermask: .u32;
    d: sink if .all;
    p: .pred sink;
    a: .type;
    a: pooled if .all;

    where .any excludes p;
    where d is sink excludes p is sink;
    since 6.0 sm_70;
    effects: synchronizes(warp) convergent(warp);
    example match.any.sync.b32 %r1, %r2, 0xffffffff;
"}]
#[non_exhaustive]
pub struct Match;

/// Reduces a value across the warp.
#[ptx{"
    redux.sync.{add, min, max}.{u32, s32}   dst, src, membermask;
    redux.sync.{and, or, xor}.b32           dst, src, membermask;
    redux.sync.{min, max}{.abs}{.NaN}.f32   dst, src, membermask since 8.6 sm_100f;

    .op: Op     = { .add, .min, .max, .and, .or, .xor };
    .type: Type = { .u32, .s32, .b32, .f32 };

    dst, src: .type;
    dst, src: .u32 if .b32;
    src: pooled;
    membermask: .u32;

    since 7.0 sm_80;
    effects: synchronizes(warp) convergent(warp);
    example redux.sync.add.s32 %r1, %r2, 0xffffffff;
"}]
#[non_exhaustive]
pub struct Redux;

/// Elects one lane of the warp. `d` is its number, and `p` is true in it alone.
#[ptx{"
    elect.sync d|p, membermask;

    d: .u32 sink;
    p: .pred;
    membermask: .u32;

    since 8.0 sm_90;
    effects: synchronizes(warp) convergent(warp) divergent;
    example elect.sync _|%p1, 0xffffffff;
"}]
#[non_exhaustive]
pub struct Elect;

/// Gives the mask of the warp's active lanes.
#[ptx{"
    activemask.type d;

    .type: Type = { .b32 };

    d: .type;
    since 6.2 sm_30;
    differs before sm_70: the threads of a warp run in step, which code without a barrier may rely on;
    effects: convergent(warp) volatile;
    example activemask.b32 %r1;
"}]
#[non_exhaustive]
pub struct Activemask;
