//! Moving small matrices between shared memory and the registers of a warp.

use super::TileShape;
use crate::isa::Repeat;
use crate::{Space, Type, ptx};

/// Loads matrices from shared memory. Each thread gives the address of one row.
#[ptx{"
    ldmatrix.sync.aligned.m8n8.num{.trans}{.space}.b16                 r, [p];
    ldmatrix.sync.aligned.m16n16.{x1, x2}.trans{.space}.b8             r, [p];
    ldmatrix.sync.aligned.m16n16.{x1, x2}.trans{.space}.b8x16.src_fmt  r, [p];
    ldmatrix.sync.aligned.m8n16.num{.space}.b8x16.src_fmt              r, [p];
    ldmatrix.sync.aligned.m8n16.num{.space}.s8.s4                      r, [p];

    .shape: TileShape = { .m8n8, .m8n16, .m16n16 };
    .num: Repeat      = { .x1, .x2, .x4 };
    .space: Space     = { .shared{::cta} };
    .type: Type       = { .b16, .b8, .b8x16, .s8 };
    .src_type: Type   = { .src_fmt, .s4 };
    .src_fmt          = { .b6x16_p32, .b4x16_p64 };

    r: .b32[.num] vector sink;
    r: [2 * .num] if .m16n16;
    p: load bytes(16) in .space relaxed;
    p: bytes(8) if .s4;
    p: partial if .x1 | (.x2 & !.m16n16);

    since 6.5 sm_75;
    since 7.8 if .shared::cta;
    since 8.6 all_families!() if .{b8, b8x16};
    since 9.4 sm_90a all_families!() if .s4;
    effects: aligned(warp) divergent;
    example ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%r1, %r2}, [%r3];
"}]
#[non_exhaustive]
pub struct Ldmatrix;

/// Stores matrices to shared memory. Each thread gives the address of one row.
#[ptx{"
    stmatrix.sync.aligned.m8n8.num{.trans}{.space}.b16  [p], r  since 7.8 sm_90;
    stmatrix.sync.aligned.m16n8.num.trans{.space}.b8    [p], r  since 8.6 all_families!();

    .shape: TileShape = { .m8n8, .m16n8 };
    .num: Repeat      = { .x1, .x2, .x4 };
    .space: Space     = { .shared{::cta} };
    .type: Type       = { .b16, .b8 };

    p: store bytes(16) in .space relaxed;
    p: partial if !.x4;
    r: .b32[.num] vector;

    effects: aligned(warp);
    example stmatrix.sync.aligned.m8n8.x2.shared.b16 [%r1], {%r2, %r3};
"}]
#[non_exhaustive]
pub struct Stmatrix;

/// Transposes a matrix across the registers of a warp.
#[ptx{"
    movmatrix.sync.aligned.shape.trans.type  d, a;

    .shape: TileShape = { .m8n8 };
    .type: Type       = { .b16 };

    d, a: .b32 reg;

    since 7.8 sm_75;
    effects: aligned(warp) divergent;
    example movmatrix.sync.aligned.m8n8.trans.b16 %r1, %r2;
"}]
#[non_exhaustive]
pub struct Movmatrix;
