//! Warp-wide matrix operations on opaque fragments.

use super::fragment::{mma_c, mma_d, wmma_a, wmma_b, wmma_moved};
use super::{Layout, Matrix, Shape};
use crate::isa::Op;
use crate::{Rounding, Space, Type, ptx};

/// Loads a matrix from memory into the fragments of a warp.
#[ptx{"
    wmma.load.{a, b} .sync{.aligned}.layout.k16{.space}.{f16, bf16, s8, u8}  r, [p]{, stride};
    wmma.load.c      .sync{.aligned}.layout.k16{.space}.{f16, f32, s32}      r, [p]{, stride};
    wmma.load.{a, b} .sync.aligned.layout.m16n16k8{.space}.tf32              r, [p]{, stride};
    wmma.load.c      .sync.aligned.layout.m16n16k8{.space}.f32               r, [p]{, stride};
    wmma.load.matrix .sync.aligned.layout.m8n8k4{.space}.f64                 r, [p]{, stride};
    wmma.load.{a, b} .sync.aligned.layout.m8n8k32{.space}.{s4, u4}           r, [p]{, stride};
    wmma.load.{a, b} .sync.aligned.layout.m8n8k128{.space}.b1                r, [p]{, stride};
    wmma.load.c      .sync.aligned.layout.{m8n8k32, m8n8k128}{.space}.s32    r, [p]{, stride};

    .matrix: Matrix = { .a, .b, .c };
    .layout: Layout = { .row, .col };
    .shape: Shape   = { .k16, .m16n16k8, .m8n8k4, .m8n8k32, .m8n8k128 };
    .k16            = { .m16n16k16, .m8n32k16, .m32n8k16 };
    .space: Space   = { .global, .shared{::cta} };
    .type: Type     = { .f16, .bf16, .tf32, .f32, .f64, .s32, .s8, .u8, .subbyte };
    .subbyte        = { .s4, .u4, .b1 };

    r: .type[wmma_moved()] vector sink;
    r: .f16x2 if .f16;
    r: .f32|.b32 exact if .f32;
    r: .bf16x2 if .bf16;
    r: .f64|.u64 if .f64;
    r: .u32 if .{s8, u8};
    r: .b32 if .subbyte;
    p: load in .space relaxed;
    stride: .u32;

    where .subbyte & .a needs .row;
    where .subbyte & .b needs .col;
    where .{bf16, s8, u8, s32, shared::cta} needs .aligned;

    since 6.0 sm_70;
    since 6.1 if .{m8n32k16, m32n8k16};
    since 6.3 if .aligned;
    until 6.3 if !.aligned;
    since sm_72 if .{s8, u8, s32};
    since sm_75 if .{m8n8k32, m8n8k128};
    since 7.0 sm_80 if .{bf16, m16n16k8, m8n8k4};
    since 7.8 if .shared::cta;
    effects: aligned(warp) divergent;
    example wmma.load.a.sync.aligned.row.m16n16k16.global.s8 {%r1, %r2}, [%rd1], 64;
"}]
#[non_exhaustive]
pub struct WmmaLoad;

/// Stores the fragments of a warp to memory as a matrix.
#[ptx{"
    wmma.store.d .sync{.aligned}.layout.k16{.space}.{f16, f32, s32}    [p], r{, stride};
    wmma.store.d .sync.aligned.layout.m16n16k8{.space}.f32             [p], r{, stride}  since 7.0 sm_80;
    wmma.store.d .sync.aligned.layout.m8n8k4{.space}.f64               [p], r{, stride}  since 7.0 sm_80;
    wmma.store.d .sync.aligned.layout.{m8n8k32, m8n8k128}{.space}.s32  [p], r{, stride}  since sm_75;

    .layout: Layout = { .row, .col };
    .shape: Shape   = { .k16, .m16n16k8, .m8n8k4, .m8n8k32, .m8n8k128 };
    .k16            = { .m16n16k16, .m8n32k16, .m32n8k16 };
    .space: Space   = { .global, .shared{::cta} };
    .type: Type     = { .f16, .f32, .f64, .s32 };

    p: store in .space relaxed;
    r: .type[wmma_moved()] vector;
    r: .f16x2 if .f16;
    r: .f32|.b32 exact if .f32;
    r: .f64|.u64 if .f64;
    stride: .u32;

    where .{s32, shared::cta} needs .aligned;

    since 6.0 sm_70;
    since 6.1 if .{m8n32k16, m32n8k16};
    since 6.3 if .aligned;
    until 6.3 if !.aligned;
    since sm_72 if .s32;
    since 7.8 if .shared::cta;
    effects: aligned(warp);
    example wmma.store.d.sync.aligned.row.m16n16k16.global.f16 [%rd1], {%r1, %r2, %r3, %r4};
"}]
#[non_exhaustive]
pub struct WmmaStore;

/// Computes `D = A * B + C` on fragments that `wmma.load` made.
#[ptx{"
    wmma.mma .sync{.aligned}.alayout.blayout.k16.{f16, f32}.{f16, f32}{.satfinite}    d, a, b, c;
    wmma.mma .sync.aligned.alayout.blayout.k16.f32.bf16.bf16.f32                      d, a, b, c  since 7.0 sm_80;
    wmma.mma .sync.aligned.alayout.blayout.m16n16k8.f32.tf32.tf32.f32                 d, a, b, c  since 7.0 sm_80;
    wmma.mma .sync.aligned.alayout.blayout.m8n8k4{.rnd}.f64.f64.f64.f64               d, a, b, c  since 7.0 sm_80;
    wmma.mma .sync.aligned.alayout.blayout.k16.s32.{s8, u8}.{s8, u8}.s32{.satfinite}  d, a, b, c  since sm_72;
    wmma.mma .sync.aligned.row.col.m8n8k32.s32.{s4, u4}.{s4, u4}.s32{.satfinite}      d, a, b, c  since sm_75;
    wmma.mma .op.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32                     d, a, b, c  since sm_75;

    .op: Op                     = { .xor, .and };
    .alayout = .blayout: Layout = { .row, .col };
    .shape: Shape               = { .k16, .m16n16k8, .m8n8k4, .m8n8k32, .m8n8k128 };
    .k16                        = { .m16n16k16, .m8n32k16, .m32n8k16 };
    .rnd: Rounding              = { .rn, .rz, .rm, .rp };
    .dtype: Type                = { .f16, .f32, .f64, .s32 };
    .atype = .btype: Type       = { .bf16, .tf32, .f64, .s8, .u8, .s4, .u4, .b1 };
    .ctype: Type                = { .f16, .f32, .f64, .s32 };

    d: .dtype[mma_d()] vector sink;
    a: .f16x2[wmma_a()] vector;
    b: .f16x2[wmma_b()] vector;
    c: .ctype[mma_c()] vector;
    d: .f16x2 if .dtype == .f16;
    c: .f16x2 if .ctype == .f16;
    d: .f32|.b32 exact if .dtype == .f32;
    c: .f32|.b32 exact if .ctype == .f32;
    a, b: .u32 if .dtype == .s32;
    d, a, b, c: .f64|.u64 if .dtype == .f64;

    where .atype == .btype;

    since 6.0 sm_70;
    since 6.1 if .{m8n32k16, m32n8k16};
    since 6.3 if .aligned;
    until 6.3 if !.aligned;
    until 6.5 if .satfinite & .dtype != .s32;
    since 7.1 sm_80 if .and;
    effects: aligned(warp) divergent;
    example wmma.mma.sync.aligned.row.col.m8n8k32.s32.s4.s4.s32 {%r1, %r2}, {%r3}, {%r4}, {%r1, %r2};
"}]
#[non_exhaustive]
pub struct WmmaMma;
