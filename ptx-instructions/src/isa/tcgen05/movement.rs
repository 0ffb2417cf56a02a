//! Moving data into, out of and within tensor memory.

use crate::isa::{CtaGroup, Op, Repeat, SparseRatio};
use crate::{Type, ptx};

/// The lanes of tensor memory that a transfer covers, and the bits of each.
#[ptx{"{
    .16x64b, .16x128b, .16x256b, .32x32b, .16x32bx2, .4x256b, .32x128b, .64x128b, .128x128b, .128x256b
}"}]
#[non_exhaustive]
pub enum TmemShape {}

/// Loads from tensor memory into the registers of a warp.
#[ptx{"
    tcgen05.ld.sync.aligned.shape.num{.pack}.type  r, [taddr]{, half-split-offset};

    .shape: TmemShape = { .16x64b, .16x128b, .16x256b, .32x32b, .16x32bx2 };
    .num: Repeat      = { .x1, .x2, .x4, .x8, .x16, .x32, .x64, .x128 };
    .pack             = { .pack::16b };
    .type: Type       = { .b32 };

    r: vector held;
    taddr: load in tmem;
    r, taddr: .type[.num];
    r, taddr: [2 * .num] if .16x128b;
    r, taddr: [4 * .num] if .16x256b;
    half-split-offset: .u32 const from(taddr) with .16x32bx2;
    taddr, half-split-offset: partial if .16x32bx2;

    where .16x128b excludes .x128;
    where .16x256b excludes .{x64, x128};

    since 8.6 tcgen05_families!();
    effects: starts(tcgen05_ld) aligned(warp) divergent;
    example tcgen05.ld.sync.aligned.32x32b.x2.b32 {%r1, %r2}, [%r3];
"}]
#[non_exhaustive]
pub struct Tcgen05Ld;

/// Loads from tensor memory, and also gives the least or greatest of each thread's values.
#[ptx{"
    tcgen05.ld.red.sync.aligned.shape.num.op{.abs}{.NaN}.type  r, redval, [taddr]{, half-split-offset};

    .shape: TmemShape = { .32x32b, .16x32bx2 };
    .num: Repeat      = { .x2, .x4, .x8, .x16, .x32, .x64, .x128 };
    .op: Op           = { .min, .max };
    .type: Type       = { .f32, .u32, .s32 };

    r: .b32[.num] vector held;
    redval: write .b32[1] held;
    taddr: load .type[.num] in tmem;
    half-split-offset: .u32 const from(taddr) with .16x32bx2;
    taddr, half-split-offset: partial if .16x32bx2;

    where .abs | .NaN needs .f32;

    since 8.8 sm_103f sm_110f;
    effects: starts(tcgen05_ld) aligned(warp) divergent;
    example tcgen05.ld.red.sync.aligned.32x32b.x2.max.f32 {%f1, %f2}, %f3, [%r1];
"}]
#[non_exhaustive]
pub struct Tcgen05LdRed;

/// Loads from tensor memory and keeps two of every four values, with their positions in `mdata`.
#[ptx{"
    tcgen05.ld.spcompress.sync.aligned.shape.num.op.ratio{.abs}.type.index_type
        mdata, cdata, [taddr];
    tcgen05.ld.red.spcompress.sync.aligned.shape.num.op.ratio{.abs}{.NaN}.type.index_type
        mdata, cdata, redval, [taddr];

    .shape: TmemShape   = { .32x32b };
    .num: Repeat        = { .x4, .x8, .x16, .x32, .x64, .x128 };
    .op: Op             = { .min, .max };
    .ratio: SparseRatio = { .sp::2:4 };
    .type: Type         = { .f32 };
    .index_type: Type   = { .b2 };

    mdata: .b32[.num / 32] vector sink held;
    cdata: write .b32[.num / 2] vector held;
    redval: write .b32[1] held;
    taddr: load .type[.num] in tmem;

    since 9.4 sm_107a;
    effects: starts(tcgen05_ld) aligned(warp) divergent;
    example tcgen05.ld.spcompress.sync.aligned.32x32b.x4.max.sp::2:4.f32.b2 {%r1}, {%f1, %f2}, [%r2];
"}]
#[non_exhaustive]
pub struct Tcgen05LdSpcompress;

/// Stores the registers of a warp to tensor memory.
#[ptx{"
    tcgen05.st.sync.aligned.shape.num{.unpack}.type  [taddr]{, half-split-offset}, r;

    .shape: TmemShape = { .16x64b, .16x128b, .16x256b, .32x32b, .16x32bx2 };
    .num: Repeat      = { .x1, .x2, .x4, .x8, .x16, .x32, .x64, .x128 };
    .unpack           = { .unpack::16b };
    .type: Type       = { .b32 };

    taddr: store in tmem;
    half-split-offset: .u32 const from(taddr) with .16x32bx2;
    taddr, half-split-offset: partial if .16x32bx2;
    r: vector held;
    r, taddr: .type[.num];
    r, taddr: [2 * .num] if .16x128b;
    r, taddr: [4 * .num] if .16x256b;

    where .16x128b excludes .x128;
    where .16x256b excludes .{x64, x128};

    since 8.6 tcgen05_families!();
    effects: starts(tcgen05_st) aligned(warp);
    example tcgen05.st.sync.aligned.32x32b.x2.b32 [%r1], {%r2, %r3};
"}]
#[non_exhaustive]
pub struct Tcgen05St;

/// Copies a matrix from shared memory to tensor memory, widening its elements if types are given.
#[ptx{"
    tcgen05.cp .cta_group.shape{.multicast}{.type.src_type}  [taddr], s-desc;

    .cta_group: CtaGroup = { .cta_group::1, .cta_group::2 };
    .shape: TmemShape    = { .128x256b, .4x256b, .128x128b, .64x128b, .32x128b };
    .multicast           = { .warpx2::02_13, .warpx2::01_23, .warpx4 };
    .type: Type          = { .b8x16 };
    .src_type: Type      = { .b6x16_p32, .b4x16_p64 };

    taddr: store in tmem;
    s-desc: .u64;

    where .64x128b iff .{warpx2::02_13, warpx2::01_23};
    where .32x128b iff .warpx4;

    where .cta_group is uniform;
    since 8.6 tcgen05_families!();
    effects: starts(tcgen05) loads(.shared::cluster);
    example tcgen05.cp.cta_group::1.128x256b [%r1], %rd1;
"}]
#[non_exhaustive]
pub struct Tcgen05Cp;

/// Moves the rows of a matrix in tensor memory by one.
#[ptx{"
    tcgen05.shift .cta_group.direction  [taddr];

    .cta_group: CtaGroup = { .cta_group::1, .cta_group::2 };
    .direction           = { .down };

    taddr: atomic in tmem;

    where .cta_group is uniform;
    since 8.6 tcgen05_chips!();
    effects: starts(tcgen05);
    example tcgen05.shift.cta_group::1.down [%r1];
"}]
#[non_exhaustive]
pub struct Tcgen05Shift;
