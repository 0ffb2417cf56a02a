//! Surface loads, stores, reductions and queries.
//!
//! In each access `a` is the surface and `b` the coordinates, of which ptxas ignores any surplus.

use crate::isa::{CacheOp, Clamp, Geometry, ImageQuery, Op};
use crate::{Type, VectorWidth, ptx};

/// Whether a surface is addressed in bytes (`.b`) or in formatted samples (`.p`).
#[ptx("{ .b, .p }")]
#[non_exhaustive]
pub enum SurfaceAddressing {}

/// Loads from a surface.
#[ptx{"
    suld.addressing .geom{.cop}{.vec}.type.clamp  d, [a, b];

    .addressing: SurfaceAddressing = { .b };
    .geom: Geometry   = { .1d, .2d, .3d, .a1d, .a2d };
    .cop: CacheOp     = { .ca, .cg, .cs, .cv };
    .vec: VectorWidth = { .v2, .v4 };
    .type: Type       = { .b8, .b16, .b32, .b64 };
    .clamp: Clamp     = { .trap, .clamp, .zero };

    d: .type[.vec] relaxed;
    d: sink if .vec;
    a: .u64 reg surfref load bytes(.vec * .type / 8) in surface;
    b: .s32[4];
    b: [2|4] if .geom == .{2d, a1d};
    b: [1|2|4] if .1d;

    where !(b is constant);
    where .v4 excludes .b64;

    since 1.5;
    since 2.0 if !.trap;
    since 2.0 sm_20 if .cop;
    since 3.0 sm_20 if .geom == .{3d, a1d, a2d};
    since 3.1 sm_20 if a is register;
    effects: writes(other) if .trap;
    effects: volatile if .cv;
    example suld.b.2d.v2.b32.trap {%r1, %r2}, [%rd1, {%r3, %r4}];
"}]
#[non_exhaustive]
pub struct Suld;

/// Stores to a surface.
#[ptx{"
    sust.addressing .geom{.cop}{.vec}.type.clamp  [a, b], c;

    .addressing: SurfaceAddressing = { .b, .p };
    .geom: Geometry   = { .1d, .2d, .3d, .a1d, .a2d };
    .cop: CacheOp     = { .wb, .cg, .cs, .wt };
    .vec: VectorWidth = { .v2, .v4 };
    .type: Type       = { .b8, .b16, .b32, .b64 };
    .clamp: Clamp     = { .trap, .clamp, .zero };

    a: .u64 reg surfref store in surface;
    a: bytes(.vec * .type / 8) if .b;
    b: .s32[4];
    b: [2|4] if .geom == .{2d, a1d};
    b: [1|2|4] if .1d;
    c: .type[.vec] relaxed;

    where !(b is constant);
    where .v4 excludes .b64;
    where .p needs .b32;

    since 1.5;
    since 2.0 if !.trap;
    since 2.0 sm_20 if .cop | .p;
    since 3.0 sm_20 if .geom == .{3d, a1d, a2d};
    since 3.1 sm_20 if a is register;
    since 4.1 sm_30 if .p & .geom == .{a1d, a2d};
    effects: writes(other) if .trap;
    example sust.b.2d.v2.b32.trap [%rd1, {%r1, %r2}], {%r3, %r4};
"}]
#[non_exhaustive]
pub struct Sust;

/// Combines a value atomically with an element of a surface.
#[ptx{"
    sured.b .add.geom.{u32, s32, u64}.clamp              [a, b], c;
    sured.b .{min, max}.geom.{u32, s32, u64, s64}.clamp  [a, b], c;
    sured.b .{and, or}.geom.b32.clamp                    [a, b], c;
    sured.p .{add, and, or}.geom.b32.clamp               [a, b], c;
    sured.p .{min, max}.geom.{b32, b64}.clamp            [a, b], c;

    .addressing: SurfaceAddressing = { .b, .p };
    .op: Op         = { .add, .min, .max, .and, .or };
    .geom: Geometry = { .1d, .2d, .3d };
    .type: Type     = { .u32, .s32, .b32, .u64, .s64, .b64 };
    .clamp: Clamp   = { .trap, .clamp, .zero };

    a: .u64 reg surfref atomic bytes(.type / 8) in surface;
    b: .s32[4];
    b: [2|4] if .2d;
    b: [1|2|4] if .1d;
    c: .type relaxed;

    where !(b is constant);

    since 2.0 sm_20;
    since 3.0 if .3d;
    since 3.1 if a is register;
    since 8.1 sm_50 if .{min, max} & .type == .{u64, s64, b64};
    effects: volatile;
    effects: writes(other) if .trap;
    example sured.b.add.2d.u32.trap [%rd1, {%r1, %r2}], %r3;
"}]
#[non_exhaustive]
pub struct Sured;

/// Reads a property of a surface.
#[ptx{"
    suq .query.type  d, [a];

    .query: ImageQuery = {
        .width, .height, .depth, .channel_data_type, .channel_order, .array_size, .memory_layout
    };
    .type: Type = { .b32 };

    d: .type;
    a: surfref in surface;

    since 1.5;
    since 2.1 if .{channel_data_type, channel_order};
    since 3.1 sm_20 if a is register;
    since 4.1 if .array_size;
    since 4.2 if .memory_layout;
    effects: none;
    example suq.width.b32 %r1, [%rd1];
"}]
#[non_exhaustive]
pub struct Suq;
