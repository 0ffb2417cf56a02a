//! Warp-wide matrix multiplication on fragments whose layout the program arranges.

use super::fragment::{mma_a, mma_b, mma_c, mma_d};
use super::{Layout, MmaKind, ScaleVector, Shape, Sparse};
use crate::isa::Op;
use crate::{Rounding, Type, ptx};

/// Declares a multiplication with what its dense and sparse variants have in common.
macro_rules! multiplication {
    ($(#[$doc:meta])* $name:ident, $notation:literal) => {
        $(#[$doc])*
        #[ptx($notation, "
            .kind: MmaKind          = { .kind::f8f6f4, .kind::mxf8f6f4, .kind::mxf4, .kind::mxf4nvf4 };
            .scale_vec: ScaleVector = { .scale_vec::1X, .scale_vec::2X, .scale_vec::4X };
            .stype: Type            = { .ue8m0, .ue4m3 };
            .f8f6f4type             = { .f8type, .e3m2, .e2m3, .e2m1 };
            .f8type                 = { .e4m3, .e5m2 };

            d: [mma_d()] vector sink;
            a: [mma_a()] vector;
            b: [mma_b()] vector;
            c: [mma_c()] vector;
            d, c: .s32 if .dtype == .s32;
            d: .f32|.b32 if .dtype == .f32;
            c: .f32|.b32 if .ctype == .f32;
            a, b: .b32 if .atype == .f8f6f4type | .dtype == .s32;
            d: .f16x2 if .dtype == .f16;
            c: .f16x2 if .ctype == .f16;
            a, b: exact if .block_scale;
            a, b: .f16x2 if .atype == .f16;
            a, b: .bf16x2 if .atype == .bf16;
            a, b: .tf32 if .atype == .tf32;
            scale-a-data, scale-b-data: .b32[1] reg;
            byte-id-a, byte-id-b, thread-id-a, thread-id-b: .u16 in 0..=3;
            byte-id-a, byte-id-b: in {0, 2} if .{kind::mxf4, kind::mxf4nvf4};
            byte-id-a, byte-id-b: in {0} if .scale_vec::4X;
            thread-id-a: in 0..=1;

            where .kind::mxf8f6f4 excludes .{scale_vec::2X, scale_vec::4X};
            where .kind::mxf4 excludes .{scale_vec::1X, scale_vec::4X};
            where .kind::mxf4nvf4 needs .{scale_vec::2X, scale_vec::4X};
            where .ue4m3 needs .scale_vec::4X;

            since 8.4 sm_89 if .atype == .f8type;
            since 8.6 all_families!() if .kind;
            since 8.7 sm_120f if .block_scale | (.kind & (.atype != .f8type | .btype != .f8type));
            since 9.1 if .scale_vec::4X & .ue8m0;
            effects: aligned(warp) divergent;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

multiplication! {
    /// Computes `D = A * B + C` across a warp.
    Mma, "
    // Half precision
    mma.sync.aligned.m8n8k4.alayout.blayout.{f16, f32}.f16.f16.{f16, f32}                                   d, a, b, c;
    mma.sync.aligned.{m16n8k8, m16n8k16}.row.col.{f16, f32}.f16.f16.{f16, f32}                              d, a, b, c;

    // Alternate floating point types
    mma.sync.aligned.{m16n8k8, m16n8k16}.row.col.f32.bf16.bf16.f32                                          d, a, b, c;
    mma.sync.aligned.{m16n8k4, m16n8k8}.row.col.f32.tf32.tf32.f32                                           d, a, b, c;
    mma.sync.aligned.{m16n8k16, m16n8k32}.row.col.{f16, f32}.f8type.f8type.{f16, f32}                       d, a, b, c;
    mma.sync.aligned.{m16n8k16, m16n8k32}.row.col.kind::f8f6f4.{f16, f32}.f8f6f4type.f8f6f4type.{f16, f32}  d, a, b, c;

    // Double precision
    mma.sync.aligned.{m8n8k4, m16n8k4, m16n8k8, m16n8k16}.row.col.f64.f64.f64.f64{.rnd}                     d, a, b, c;

    // Integers and single bits
    mma.sync.aligned.{m8n8k16, m16n8k16, m16n8k32}.row.col{.satfinite}.s32.{s8, u8}.{s8, u8}.s32            d, a, b, c;
    mma.sync.aligned.{m8n8k32, m16n8k32, m16n8k64}.row.col{.satfinite}.s32.{s4, u4}.{s4, u4}.s32            d, a, b, c;
    mma.sync.aligned.{m8n8k128, m16n8k128, m16n8k256}.row.col.s32.b1.b1.s32.op.popc                         d, a, b, c;

    // With block scaling
    mma.sync.aligned.m16n8k32.row.col.kind::mxf8f6f4.block_scale{.scale_vec}.f32.f8f6f4type.f8f6f4type.f32.stype
        d, a, b, c, scale-a-data, {byte-id-a, thread-id-a}, scale-b-data, {byte-id-b, thread-id-b};
    mma.sync.aligned.m16n8k64.row.col.{kind::mxf4, kind::mxf4nvf4}.block_scale{.scale_vec}.f32.e2m1.e2m1.f32.stype
        d, a, b, c, scale-a-data, {byte-id-a, thread-id-a}, scale-b-data, {byte-id-b, thread-id-b};

    .shape: Shape = {
        .m8n8k4, .m8n8k{16, 32} since 6.5 sm_75, .m8n8k128 since 7.0 sm_75,
        .m16n8k4, .m16n8k8 since 6.5 sm_75, .m16n8k{16, 32, 64, 128, 256} since 7.0 sm_80
    };
    .alayout = .blayout: Layout = { .row, .col };
    .dtype: Type                = { .f16, .f32, .f64, .s32 };
    .atype = .btype: Type       = { .f16, .bf16, .tf32, .f64, .f8f6f4type, .s8, .u8, .s4, .u4, .b1 };
    .ctype: Type                = { .f16, .f32, .f64, .s32 };
    .rnd: Rounding              = { .rn, .rz, .rm, .rp };
    .op: Op                     = { .xor, .and since 7.1 sm_80 };

    d: exact if .dtype == .f32;
    c: exact if .ctype == .f32;
    d, a, b, c: .f64|.u64 if .f64;

    where .dtype == .ctype | (.m8n8k4 & .dtype == .f32);

    since 6.4 sm_70;
    since 7.0 sm_80 if .{bf16, tf32, f64};
    since 7.8 sm_90 if .f64 & !.m8n8k4;
    since 8.7 if .atype == .f8type & (.m16n8k16 | .dtype == .f16);
    example mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r1, %r2}, {%r3, %r4}, {%r5}, {%r1, %r2};
"}

multiplication! {
    /// Computes `D = A * B + C` across a warp, where metadata `e` places the stored half of A.
    MmaSp, "
    mma .sparse.sync.aligned.{m16n8k16, m16n8k32}.row.col.{f16, f32}.f16.f16.{f16, f32}                 d, a, b, c, e, f;
    mma .sparse.sync.aligned.{m16n8k16, m16n8k32}.row.col.f32.bf16.bf16.f32                             d, a, b, c, e, f;
    mma .sparse.sync.aligned.{m16n8k8, m16n8k16}.row.col.f32.tf32.tf32.f32                              d, a, b, c, e, f;
    mma .sparse.sync.aligned.m16n8k64.row.col.{f16, f32}.f8type.f8type.{f16, f32}                       d, a, b, c, e, f;
    mma .sparse.sync.aligned.m16n8k64.row.col.kind::f8f6f4.{f16, f32}.f8f6f4type.f8f6f4type.{f16, f32}  d, a, b, c, e, f;
    mma .sparse.sync.aligned.m16n8k64.row.col.kind::mxf8f6f4.block_scale{.scale_vec}.f32.f8f6f4type.f8f6f4type.f32.stype
        d, a, b, c, e, f, scale-a-data, {byte-id-a, thread-id-a}, scale-b-data, {byte-id-b, thread-id-b};
    mma .sparse.sync.aligned.m16n8k128.row.col.{kind::mxf4, kind::mxf4nvf4}.block_scale{.scale_vec}.f32.e2m1.e2m1.f32.stype
        d, a, b, c, e, f, scale-a-data, {byte-id-a, thread-id-a}, scale-b-data, {byte-id-b, thread-id-b};
    mma .sparse.sync.aligned.{m16n8k32, m16n8k64}.row.col{.satfinite}.s32.{s8, u8}.{s8, u8}.s32         d, a, b, c, e, f;
    mma .sparse.sync.aligned.{m16n8k64, m16n8k128}.row.col{.satfinite}.s32.{s4, u4}.{s4, u4}.s32        d, a, b, c, e, f;

    .sparse: Sparse             = { .sp, .sp::ordered_metadata };
    .shape: Shape               = { .m16n8k8, .m16n8k16, .m16n8k32, .m16n8k64, .m16n8k128 };
    .alayout = .blayout: Layout = { .row, .col };
    .dtype: Type                = { .f16, .f32, .s32 };
    .atype = .btype: Type       = { .f16, .bf16, .tf32, .f8f6f4type, .s8, .u8, .s4, .u4 };
    .ctype: Type                = { .f16, .f32, .s32 };

    d, c: exact if .dtype == .f32 & .atype == .f8f6f4type;
    e: .b32[1] reg;
    f: .u32 const in {0};
    f: in 0..=1 if .{m16n8k16, m16n8k32} | (.m16n8k64 & .atype == .{s4, u4});
    f: in 0..=3 if .m16n8k8 | (.m16n8k16 & .atype != .tf32) | (.atype == .f16 & .dtype == .f32);

    where .dtype == .ctype;
    where .kind | (.m16n8k64 & .dtype == .f16) needs .sp::ordered_metadata;

    since 7.1 sm_80;
    since 8.5 if .sp::ordered_metadata;
    since 8.7 sm_120f if .m16n8k64 & .dtype == .f16;
    since 8.7 sm_120a sm_121a if .{kind::mxf4, kind::mxf4nvf4};
    example mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r1, %r2}, {%r3, %r4}, {%r5, %r6}, {%r1, %r2}, %r7, 0;
"}
