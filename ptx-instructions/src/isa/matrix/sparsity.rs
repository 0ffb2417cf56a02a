//! Conversion between dense vectors and their structured sparse form.

use super::SparseRatio;
use crate::isa::Repeat;
use crate::{Fields, Type, ptx};

/// Picks the elements of `data` to keep, giving them in `cdata` and their positions in `mdata`.
#[ptx{"
    spcompress.type.index_type.ratio.num  mdata, cdata, data, spdesc;

    .type: Type         = { .b8, .b16 };
    .index_type: Type   = { .b2, .b4 };
    .ratio: SparseRatio = { .sp::2:4 };
    .num: Repeat        = { .x1, .x2, .x4, .x8, .x16, .x32, .x64 };

    mdata: .b32[.num * .index_type / .type] vector sink;
    cdata: write .b32[.num] vector;
    data: .b32[2 * .num] vector;
    spdesc: .b32 reg;

    since 9.4 sm_107a;
    effects: none;
    example spcompress.b8.b2.sp::2:4.x1 {%r1}, {%r2}, {%r3, %r4}, %r5;
"}]
#[non_exhaustive]
pub struct Spcompress;

/// Spreads the elements of `cdata` to the positions that `mdata` gives.
#[ptx{"
    spdecompress.type.index_type.ratio.num  data, mdata, cdata;

    .type: Type       = { .b8, .b16 };
    .index_type: Type = { .b2, .b4 };
    .ratio: SparseRatio = {
        .sp::1:2, .sp::1:4, .sp::1:8, .sp::1:16, .sp::2:4, .sp::2:8, .sp::2:16, .sp::4:8, .sp::4:16
    };
    .num: Repeat = { .x1, .x2, .x4, .x8, .x16, .x32, .x64 };

    data: .b32[group() * .type * .num / 32] vector sink;
    mdata: .b32[kept() * .index_type * .num / 32] vector;
    cdata: .b32[kept() * .type * .num / 32] vector;

    where .b2 needs .{sp::1:2, sp::1:4, sp::2:4};
    where .b16 excludes .{sp::4:8, sp::4:16};
    where result_fits();

    since 9.4 sm_107a;
    effects: none;
    example spdecompress.b8.b2.sp::2:4.x2 {%r1, %r2}, {%r3}, {%r4};
"}]
#[non_exhaustive]
pub struct Spdecompress;

fn kept(fields: &Fields<'_>) -> u32 {
    fields.modifier("ratio").map_or(0, SparseRatio::kept)
}

fn group(fields: &Fields<'_>) -> u32 {
    fields.modifier("ratio").map_or(0, SparseRatio::group)
}

fn result_fits(fields: &Fields<'_>) -> Result<(), String> {
    let groups = fields.modifier("num").map_or(0, Repeat::count);
    match groups * group(fields) * fields.modifier("ty").map_or(0, Type::bits) {
        32..=4096 => Ok(()),
        bits => Err(format!("the result must fill 1 to 128 registers, but has {bits} bits")),
    }
}
