//! Texture lookups and queries.

use crate::isa::Geometry;
use crate::{Type, VectorWidth, ptx};

/// A property of a texture, a sampler or a surface.
#[ptx{"{
    .width, .height, .depth, .channel_data_type, .channel_order, .normalized_coords, .array_size,
    .num_mipmap_levels, .num_samples, .force_unnormalized_coords, .filter_mode,
    .addr_mode_0, .addr_mode_1, .addr_mode_2, .memory_layout
}"}]
#[non_exhaustive]
pub enum ImageQuery {}

/// How a texture instruction chooses the level of detail.
#[ptx("{ .base, .level, .grad }")]
#[non_exhaustive]
pub enum Mipmap {}

/// Reads texture `a` through sampler `b` at coordinates `c`, with offset `e` and depth `f` to compare.
#[ptx{"
    tex{.mipmap} .geom.vec.dtype.ctype d{|p}, [a, {b,} c]{, lod}{, dpdx, dpdy}{, e}{, f};

    .mipmap: Mipmap   = { .base, .level, .grad };
    .geom: Geometry   = { .1d, .2d, .3d, .a1d since 2.3, .a2d since 2.3, .cubemap, .multisample since 3.2 sm_30 };
    .cubemap          = { .cube since 3.0, .acube since 3.0 sm_20 };
    .multisample      = { .2dms, .a2dms };
    .vec: VectorWidth = { .v2, .v4 };
    .dtype: Type      = { .u32, .s32, .f16 since 4.2 sm_53, .f16x2 since 4.2 sm_53, .f32 };
    .ctype: Type      = { .s32, .f32 };

    d: .dtype[.vec];
    d: sink if .v4;
    d: .f32|.s32 if .dtype == .f32;
    d: .b16 if .f16;
    p: .pred;
    a: .u64 reg texref load in texture;
    b: .u64 reg samplerref texref;
    // ptxas ignores surplus coordinates, and takes integers for floats.
    c: .s32[4];
    c: .f32|.s32 if .ctype == .f32;
    c: [2|4] if .2d | .a1d;
    c: [1|2|4] if .1d;
    c: indexed if .{a1d, a2d, acube};
    lod: .ctype[1] with .level;
    dpdx, dpdy: .f32|.b32[2] exact vector with .grad;
    dpdx, dpdy: [1] if .1d | .a1d;
    dpdx, dpdy: [4] if .3d;
    dpdx, dpdy: [1|2|4] if .cubemap;
    e: .s32[2|4];
    e: [1|2|4] if .1d | .a1d;
    e: [4] if .3d;
    f: .f32;

    where !(c is constant);
    where texmode_independent needs b;
    where texmode_independent excludes b is .texref;
    where .v2 iff .f16x2;
    where .cubemap | f needs .ctype == .f32;
    where .cubemap excludes e;
    where .multisample needs .ctype == .s32;
    where .multisample excludes .level | .grad;
    where f excludes .3d;
    // A lone register after the coordinates is the depth wherever there can be one.
    where e & !f & .ctype == .f32 & !.3d needs e is vector | e is constant;

    since 3.1 sm_20 if .mipmap | a is register;
    since 4.3 sm_30 if texmode_independent & (a is register | b is register);
    since 4.3 if .grad & .cubemap;
    since 4.3 sm_30 if e | f;
    since 7.1 sm_60 if p;
    effects: none;
    example tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}];
"}]
#[non_exhaustive]
pub struct Tex;

/// Reads one component of the four texels that bilinear filtering would blend.
#[ptx{"
    tld4 .comp.geom.vec.dtype.ctype  d{|p}, [a, {b,} c]{, e}{, f};

    .comp             = { .r, .g, .b, .a };
    .geom: Geometry   = { .2d, .a2d, .cube, .acube };
    .vec: VectorWidth = { .v4 };
    .dtype: Type      = { .u32, .s32, .f32 };
    .ctype: Type      = { .f32 };

    d: .dtype[.vec] sink;
    d: .f32|.s32 if .dtype == .f32;
    p: .pred;
    a: .u64 reg texref load in texture;
    b: .u64 reg samplerref texref;
    c: .f32|.s32[4];
    c: [2|4] if .2d;
    c: indexed if .geom == .{a2d, acube};
    e: .s32[2|4];
    f: .f32;

    where texmode_independent needs b;
    where texmode_independent excludes b is .texref;
    where .geom == .{cube, acube} excludes e;
    // A lone register after the coordinates is the depth.
    where e & !f needs e is vector;

    since 2.2 sm_20;
    since 3.1 if a is register;
    since 4.3 sm_30 if texmode_independent & (a is register | b is register);
    since 4.3 sm_30 if !.2d | e | f;
    since 7.1 sm_60 if p;
    effects: none;
    example tld4.r.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}];
"}]
#[non_exhaustive]
pub struct Tld4;

/// Reads a property of a texture or a sampler.
#[ptx{"
    txq       .query.type    d, [a];
    txq.level .tlquery.type  d, [a], lod  since 4.3 sm_30;

    .mipmap: Mipmap    = { .level };
    .query: ImageQuery = { .tquery, .squery };
    .tquery            = { .tlquery, .channel_data_type, .channel_order, .normalized_coords, .array_size,
                           .num_mipmap_levels, .num_samples };
    .tlquery           = { .width, .height, .depth };
    .squery            = { .force_unnormalized_coords, .filter_mode, .addr_mode_0, .addr_mode_1, .addr_mode_2 };
    .type: Type        = { .b32 };

    d: .type;
    a: in texture;
    a: texref if !.force_unnormalized_coords;
    a: samplerref if .squery;
    lod: .s32[1];

    where texmode_independent & .squery excludes a is .texref;
    since 1.5;
    since 2.1 if .{channel_data_type, channel_order};
    since 2.2 if .force_unnormalized_coords;
    since 3.1 sm_20 if a is register & !texmode_independent;
    since 4.1 if .array_size;
    since 4.1 sm_20 if .num_mipmap_levels;
    since 4.1 sm_30 if .num_samples;
    effects: none;
    example txq.width.b32 %r1, [%rd1];
"}]
#[non_exhaustive]
pub struct Txq;

/// Tests whether a handle refers to a texture, a sampler or a surface.
#[ptx{"
    istypep.type  p, a;

    .type: Type = { .texref, .samplerref, .surfref };

    p: .pred;
    a: .u64;

    since 4.0 sm_30;
    effects: none;
    example istypep.texref %p1, %rd1;
"}]
#[non_exhaustive]
pub struct Istypep;
