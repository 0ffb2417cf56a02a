//! Changes to, and questions about, a tensor map in memory.

use crate::isa::memory::tensor::TensorMode;
use crate::{Space, Type, ptx};

/// Replaces one field of a tensor map. `ord` picks the dimension.
#[ptx{"
    tensormap.replace .mode.global_address{.alloc_class}{.space}.map_type.b64           [addr], new-val;
    tensormap.replace .mode.rank{.space}.map_type.b32                                   [addr], new-val;
    tensormap.replace .mode.{box_dim, global_dim, element_stride}{.space}.map_type.b32  [addr], ord, new-val;
    tensormap.replace .mode.global_stride{.space}.map_type.b64                          [addr], ord, new-val;
    tensormap.replace .mode.field3{.space}.map_type.b32                                 [addr], new-val;
    tensormap.replace .mode.{alloc_small, alloc_large}{.space}.map_type                 [addr];

    .mode: TensorMode = { .tile };
    .field = { .global_address, .rank, .box_dim, .global_dim, .global_stride, .element_stride, .field3 };
    .field3         = { .elemtype, .interleave_layout, .swizzle_mode, .swizzle_atomicity, .fill_mode };
    .alloc_class    = { .alloc_small, .alloc_large, .alloc_same };
    .space: Space   = { .global, .shared::cta };
    .map_type: Type = { .b1024 };
    .type: Type     = { .b32, .b64 };

    addr: atomic .map_type in .space relaxed;
    ord: .u32 const in 0..=4;
    new-val: .type;
    new-val: const if .field3;
    new-val: in 0..=15 if .elemtype;
    new-val: in 0..=2 if .interleave_layout;
    new-val: in 0..=4 if .swizzle_mode;
    new-val: in 0..=3 if .swizzle_atomicity;
    new-val: in 0..=1 if .fill_mode;

    since 8.3 sm_90a all_families!();
    since 8.6 all_families!() if .swizzle_atomicity;
    since 8.7 all_families!() if .elemtype & new-val in 13..=15;
    since 8.8 sm_103a sm_107a if .swizzle_mode & new-val in {4};
    since 9.5 if .alloc_class;
    effects: none;
    example tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%r1], 0, %r2;
"}]
#[non_exhaustive]
pub struct TensormapReplace;

/// Tests whether a tensor map has the large allocation class.
#[ptx{"
    tensormap.query.property {.space}.map_type  p, [addr];

    .property       = { .alloc_class_large };
    .space: Space   = { .global, .shared::cta };
    .map_type: Type = { .b1024 };

    p: .pred;
    addr: load .map_type in .space;

    since 9.5 sm_90a all_families!();
    effects: none;
    example tensormap.query.alloc_class_large.global.b1024 %p1, [%rd1];
"}]
#[non_exhaustive]
pub struct TensormapQuery;
