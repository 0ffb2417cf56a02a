//! Asynchronous matrix multiplication by a warpgroup.

use super::fragment::wgmma_d;
use super::{Shape, Sparse};
use crate::isa::Op;
use crate::{Type, ptx};

/// Declares a multiplication with what its dense and sparse variants have in common.
macro_rules! multiplication {
    ($(#[$doc:meta])* $name:ident, $notation:literal) => {
        $(#[$doc])*
        #[ptx($notation, "
            .f8type = { .e4m3, .e5m2 };

            d: modify .dtype[wgmma_d()] vector held;
            d: write if scale-d in {0};
            d: .f16x2 if .dtype == .f16;
            d: .f32|.b32 exact if .dtype == .f32;
            a, a-desc: .atype;
            a: .f16x2[4] vector held;
            a: .b32 if .dtype == .s32;
            a-desc, b-desc: .u64;
            scale-d: .pred in 0..=1;
            imm-scale-a, imm-scale-b: .s32 const in {-1, 1};
            imm-trans-a, imm-trans-b: .s32 const in 0..=1;

            where .atype == .{f16, bf16} needs .atype == .btype;
            where .atype == .bf16 needs .dtype == .f32;

            since 8.4 if .atype == .{s8, u8} & .atype != .btype;
            effects: starts(wgmma) aligned(warpgroup) loads(.shared::cta) divergent;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

multiplication! {
    /// Starts `D = A * B + D`, with B in shared memory and A there or in registers.
    WgmmaMmaAsync, "
    wgmma.mma_async.sync.aligned.k16.{f16, f32}.{f16, bf16}.{f16, bf16}
        d, a-desc, b-desc, scale-d, imm-scale-a, imm-scale-b, imm-trans-a, imm-trans-b;
    wgmma.mma_async.sync.aligned.k16.{f16, f32}.{f16, bf16}.{f16, bf16}
        d, a, b-desc, scale-d, imm-scale-a, imm-scale-b, imm-trans-b;
    wgmma.mma_async.sync.aligned.k8.f32.tf32.tf32                           d, a-desc, b-desc, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async.sync.aligned.k8.f32.tf32.tf32                           d, a, b-desc, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async.sync.aligned.k32.{f16, f32}.f8type.f8type               d, a-desc, b-desc, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async.sync.aligned.k32.{f16, f32}.f8type.f8type               d, a, b-desc, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async.sync.aligned.int_k32{.satfinite}.s32.{s8, u8}.{s8, u8}  d, a-desc, b-desc, scale-d;
    wgmma.mma_async.sync.aligned.int_k32{.satfinite}.s32.{s8, u8}.{s8, u8}  d, a, b-desc, scale-d;
    wgmma.mma_async.sync.aligned.k256.s32.b1.b1.op.popc                     d, a-desc, b-desc, scale-d;
    wgmma.mma_async.sync.aligned.k256.s32.b1.b1.op.popc                     d, a, b-desc, scale-d;

    .shape: Shape = { .k8, .k16, .k32, .k256 };
    .k8           = { .m64n{8..=256 by 8}k8 };
    .k16          = { .m64n{8..=256 by 8}k16 };
    .k32          = { .int_k32, .m64n{40..=248 by 16}k32 };
    .int_k32      = { .m64n{8..=32 by 8}k32, .m64n{48..=256 by 16}k32 };
    .k256         = { .m64n{8..=32 by 8}k256, .m64n{48..=256 by 16}k256 };
    .dtype: Type          = { .f16, .f32, .s32 };
    .atype = .btype: Type = { .f16, .bf16, .tf32, .f8type, .s8, .u8, .b1 };
    .op: Op               = { .and };

    since 8.0 sm_90a;
    example wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f1, %f2, %f3, %f4}, %rd1, %rd2, %p1, 1, 1, 0, 0;
"}

multiplication! {
    /// Starts `D = A * B + D`, where `sp-meta` places the stored half of A.
    WgmmaMmaAsyncSp, "
    wgmma.mma_async .sparse.sync.aligned.k32.{f16, f32}.{f16, bf16}.{f16, bf16}
        d, a-desc, b-desc, sp-meta, sp-sel, scale-d, imm-scale-a, imm-scale-b, imm-trans-a, imm-trans-b;
    wgmma.mma_async .sparse.sync.aligned.k32.{f16, f32}.{f16, bf16}.{f16, bf16}
        d, a, b-desc, sp-meta, sp-sel, scale-d, imm-scale-a, imm-scale-b, imm-trans-b;
    wgmma.mma_async .sparse.sync.aligned.k16.f32.tf32.tf32
        d, a-desc, b-desc, sp-meta, sp-sel, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async .sparse.sync.aligned.k16.f32.tf32.tf32
        d, a, b-desc, sp-meta, sp-sel, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async .sparse.sync.aligned.k64.{f16, f32}.f8type.f8type
        d, a-desc, b-desc, sp-meta, sp-sel, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async .sparse.sync.aligned.k64.{f16, f32}.f8type.f8type
        d, a, b-desc, sp-meta, sp-sel, scale-d, imm-scale-a, imm-scale-b;
    wgmma.mma_async .sparse.sync.aligned.int_k64{.satfinite}.s32.{s8, u8}.{s8, u8}
        d, a-desc, b-desc, sp-meta, sp-sel, scale-d;
    wgmma.mma_async .sparse.sync.aligned.int_k64{.satfinite}.s32.{s8, u8}.{s8, u8}
        d, a, b-desc, sp-meta, sp-sel, scale-d;

    .sparse: Sparse = { .sp };
    .shape: Shape   = { .k16, .k32, .k64 };
    .k16            = { .m64n{8..=256 by 8}k16 };
    .k32            = { .m64n{8..=256 by 8}k32 };
    .k64            = { .int_k64, .m64n{40..=248 by 16}k64 };
    .int_k64        = { .m64n{8..=32 by 8}k64, .m64n{48..=256 by 16}k64 };
    .dtype: Type          = { .f16, .f32, .s32 };
    .atype = .btype: Type = { .f16, .bf16, .tf32, .f8type, .s8, .u8 };

    sp-meta: .b32[1] reg held;
    sp-sel: .u32 const in 0..=1;
    sp-sel: in {0} if .k64;

    since 8.2 sm_90a;
    example wgmma.mma_async.sp.sync.aligned.m64n8k64.s32.s8.s8 {%r1, %r2, %r3, %r4}, %rd1, %rd2, %r5, 0, %p1;
"}

/// Orders earlier register accesses before the multiplications that follow.
#[ptx{"
    wgmma.fence.sync.aligned;

    since 8.0 sm_90a;
    effects: writes(other) aligned(warpgroup);
    example wgmma.fence.sync.aligned;
"}]
#[non_exhaustive]
pub struct WgmmaFence;

/// Gathers the multiplications started so far into a group.
#[ptx{"
    wgmma.commit_group.sync.aligned;

    since 8.0 sm_90a;
    effects: commits(wgmma) aligned(warpgroup);
    example wgmma.commit_group.sync.aligned;
"}]
#[non_exhaustive]
pub struct WgmmaCommitGroup;

/// Waits until at most `n` groups of multiplications are pending.
#[ptx{"
    wgmma.wait_group.sync.aligned  n;

    n: read .u32 const in 0..=2147483647;

    since 8.0 sm_90a;
    effects: waits(wgmma) aligned(warpgroup);
    example wgmma.wait_group.sync.aligned 0;
"}]
#[non_exhaustive]
pub struct WgmmaWaitGroup;
