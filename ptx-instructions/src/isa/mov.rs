//! Moves between registers, and the instructions that compute addresses.

use crate::{Space, Type, VectorWidth, ptx};

/// Copies a value or an address to a register, or packs or unpacks a vector.
#[ptx{"
    mov.type      d, a;
    mov.vec.type  d, a  where !.{pred, b128};

    .vec: VectorWidth = { .v2, .v4 };
    .type: Type       = { .pred, .bits, .u16, .u32, .u64, .s16, .s32, .s64, .f32, .f64 };
    .bits             = { .b16, .b32, .b64, .b128 };

    d, a: .type;
    d, a: [.vec] if .vec;
    d, a: packed if .bits & !.vec;
    d: sink if .bits | .vec;
    a: special if !.{f32, f64};
    a: symbol if !.{pred, f32, f64} & !.vec;
    a: texref samplerref surfref if .u64 & !.vec;
    where .v4 excludes .{b64, u64, s64, f64};
    where .bits | .vec excludes d is sink;
    where .bits & (d is vector | d is vector-register) & (a is vector | a is vector-register) needs .vec;
    since 2.1 if a is function;
    since 3.1 sm_20 if .u64 & (a is .texref | a is .samplerref | a is .surfref);
    since 4.0 if texmode_independent & a is .texref;
    since 8.3 sm_70 if .b128;
    effects: none;
    example mov.u32 %r1, %tid.x;
"}]
#[non_exhaustive]
pub struct Mov;

/// Converts an address in a state space to a generic one or, with `.to`, back.
#[ptx{"
    cvta{.to} .space.type p, a;

    .space: Space = { .const, .global, .local, .shared{::cta, ::cluster}, .param{::entry} };
    .type: Type   = { .u32, .u64 };

    p, a: .type;
    a: symbol in .space if !.to;
    since 2.0 sm_20;
    since 3.1 if .const;
    since 7.7 sm_70 if .param;
    since 7.8 if .shared::cta;
    since 7.8 sm_90 if .shared::cluster;
    since 8.3 sm_70 if .param::entry;
    effects: none;
    example cvta.to.global.u64 %rd1, %rd2;
"}]
#[non_exhaustive]
pub struct Cvta;

/// Tests whether a generic address points into a state space.
#[ptx{"
    isspacep.space p, a;

    .space: Space = { .const, .global, .local, .shared{::cta, ::cluster}, .param{::entry} };

    p: .pred;
    a: .u32|.u64;
    since 2.0 sm_20;
    since 3.1 if .const;
    since 7.7 sm_70 if .param;
    since 7.8 if .shared::cta;
    since 7.8 sm_90 if .shared::cluster;
    since 8.3 sm_70 if .param::entry;
    effects: none;
    example isspacep.shared %p1, %rd1;
"}]
#[non_exhaustive]
pub struct Isspacep;

/// Maps a shared address to the same place in the CTA of rank `b` in the cluster.
#[ptx{"
    mapa{.space}.type d, a, b;

    .space: Space = { .shared::cluster };
    .type: Type   = { .u32, .u64, .s32, .s64 };

    d, a: .type;
    a: symbol only .shared;
    b: .u32;
    since 7.8 sm_90;
    effects: none;
    example mapa.shared::cluster.u32 %r1, %r2, 1;
"}]
#[non_exhaustive]
pub struct Mapa;

/// Finds the rank in the cluster of the CTA that owns a shared address.
#[ptx{"
    getctarank{.space}.type d, a;

    .space: Space = { .shared::cluster };
    .type: Type   = { .u32, .u64, .s32, .s64 };

    d: .u32;
    a: .type symbol only .shared;
    since 7.8 sm_90;
    effects: none;
    example getctarank.u64 %r1, %rd1;
"}]
#[non_exhaustive]
pub struct Getctarank;
