//! Asynchronous copies, reductions and cache hints on a tensor in global memory.

use crate::Space;
use crate::isa::memory::tensor::{ExtentOverride, TensorMode};
use crate::isa::{
    CacheHint, CacheLevel, Completion, CtaGroup, Eviction, Geometry, Multicast, Op, Report,
};

/// Declares an operation on a tensor in global memory, whose address an operand may replace.
macro_rules! global_tensor_operation {
    ($(#[$doc:meta])* $name:ident, $notation:literal) => {
        tensor_operation! { $(#[$doc])* $name, "
            tensor-map: in tensor_map only .global;
            global-address: .u64 reg with .override::global_address;

            where .override_extent needs .override::global_address;
            where .override_extent & .mode needs .tile;
            where .im2col_modes needs .{3d, 4d, 5d};

            since 9.4 sm_107f if .override::global_address;
        ", $notation }
    };
}

global_tensor_operation! {
    /// Starts a copy of a box of a tensor to or from shared memory.
    CpAsyncBulkTensor, "
    cp.async.bulk.tensor .dim.{shared::cta, shared::cluster}.global{.tile{::gather4}, .im2col, .im2col::w{::128}}.mbarrier::complete_tx::bytes
        {.report}{.multicast}{.cta_group}{.cache_hint}{.override::global_address}{.override_extent}
        [dst], [tensor-map{, global-address{, sizes{, lower-strides, upper-stride}}}, coords], [mbar]
        {, im2col-info}{, cta-mask}{, cache-policy};
    cp.async.bulk.tensor .dim.global.shared::cta{.tile{::scatter4}, .im2col_no_offs{::w}}.bulk_group
        {.cache_hint}{.override::global_address}{.override_extent}
        [tensor-map{, global-address{, sizes{, lower-strides, upper-stride}}}, coords], [src]{, cache-policy};

    .dst_space: Space       = { .shared::cta since 8.6, .shared::cluster, .global };
    .src_space: Space       = { .global, .shared::cta };
    .mode: TensorMode       = { .tile, .tile::gather4, .tile::scatter4, .im2col_modes };
    .im2col_modes           = { .im2col, .im2col::w{::128}, .im2col_no_offs{::w} };
    .completion: Completion = { .mbarrier::complete_tx::bytes, .bulk_group };
    .report: Report         = {
        .mbarrier::report::disabled, .mbarrier::report::validity::per_element::ff,
        .mbarrier::report::validity::per_16bytes::{8, 80, 8000, 80000000}
    };
    .multicast: Multicast   = { .multicast::cluster, .multicast::cluster::16b since 9.4, .multicast::cluster::32b };
    .cta_group: CtaGroup    = { .cta_group::1, .cta_group::2 };
    .cache_hint: CacheHint  = { .L2::cache_hint };

    tensor-map: load if dst;
    tensor-map: store if src;
    dst: store in .dst_space;
    src: load in .src_space;
    mbar: atomic .b64 in .dst_space;
    mbar: in .shared::cluster if .cta_group::2;
    coords: [5] if .{tile::gather4, tile::scatter4};
    im2col-info: .u16[.dim - 2] braced with .im2col | .im2col::w{::128};
    im2col-info: [2] if .im2col::w{::128};
    cta-mask: .u16 in 0..=65535 with .multicast;
    cta-mask: .u32 in 0..=4294967295 if .multicast::cluster::32b;
    cache-policy: .u64 with .cache_hint;

    where .{tile::gather4, tile::scatter4} needs .2d;
    where .multicast needs .shared::cluster;
    where .multicast & .override_extent needs .multicast::cluster::32b;

    since 8.0 sm_90;
    since 8.6 sm_100 if .{tile::gather4, im2col::w};
    since 8.6 tcgen05_families!() if .{tile::gather4, im2col::w} & .shared::cluster;
    since 8.6 tcgen05_families!() if .{tile::scatter4, im2col::w::128, cta_group};
    since 9.4 sm_107f if .{multicast::cluster::32b, im2col_no_offs::w, report};
    effects: starts(bulk) if .bulk_group;
    effects: starts(mbarrier) orders(.release, .cluster) synchronizes(cluster) if mbar;
    example cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%r1], [%rd1, {%r2, %r3}], [%r4];
"}

global_tensor_operation! {
    /// Starts combining data in shared memory with a box of a tensor.
    CpReduceAsyncBulkTensor, "
    cp.reduce.async.bulk.tensor .dim.dst_space.src_space.op{.mode}.completion
        {.cache_hint}{.override::global_address}{.override_extent}
        [tensor-map{, global-address{, sizes{, lower-strides, upper-stride}}}, coords], [src]{, cache-policy};

    .dst_space: Space       = { .global };
    .src_space: Space       = { .shared::cta };
    .op: Op                 = { .add, .min, .max, .inc, .dec, .and, .or, .xor };
    .mode: TensorMode       = { .tile, .im2col_modes };
    .im2col_modes           = { .im2col_no_offs, .im2col_no_offs::w };
    .completion: Completion = { .bulk_group };
    .cache_hint: CacheHint  = { .L2::cache_hint };

    tensor-map: atomic;
    src: load in .src_space;
    cache-policy: .u64 with .cache_hint;

    since 8.0 sm_90;
    since 9.4 sm_107f if .im2col_no_offs::w;
    effects: starts(bulk);
    example cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%rd1, {%r1, %r2}], [%r3];
"}

global_tensor_operation! {
    /// Asks for a box of a tensor to be brought into the L2 cache.
    CpAsyncBulkPrefetchTensor, "
    cp.async.bulk.prefetch.tensor .dim.level.space{.mode}
        {.cache_hint}{.eviction}{.override::global_address}{.override_extent}
        [tensor-map{, global-address{, sizes{, lower-strides, upper-stride}}}, coords]{, im2col-info}{, cache-policy};

    .level: CacheLevel     = { .L2 };
    .space: Space          = { .global };
    .mode: TensorMode      = { .tile, .tile::gather4, .im2col_modes };
    .im2col_modes          = { .im2col, .im2col::w, .im2col::w::128 };
    .cache_hint: CacheHint = { .L2::cache_hint };
    .eviction: Eviction    = { .L2::evict_last };

    coords: [5] if .tile::gather4;
    im2col-info: .u16[2] braced;
    im2col-info: [.dim - 2] if .im2col;
    cache-policy: .u64 with .cache_hint;

    where .tile::gather4 needs .2d;
    where .im2col_modes iff im2col-info;
    where .cache_hint excludes .eviction;

    since 8.0 sm_90;
    since 8.6 tcgen05_families!() if .{tile::gather4, im2col::w, im2col::w::128};
    since 9.4 sm_107f if .eviction;
    effects: writes(cache);
    example cp.async.bulk.prefetch.tensor.2d.L2.global [%rd1, {%r1, %r2}];
"}

global_tensor_operation! {
    /// Starts changing the eviction priority of a box of a tensor in the L2 cache.
    ApplypriorityAsyncBulkTensor, "
    applypriority.async.bulk.tensor .dim{.space}.completion{.mode}.eviction
        {.override::global_address}{.override_extent}
        [tensor-map{, global-address{, sizes{, lower-strides, upper-stride}}}, coords]{, im2col-info};

    .space: Space           = { .global };
    .completion: Completion = { .bulk_group };
    .mode: TensorMode       = { .tile, .tile::gather4, .im2col_modes };
    .im2col_modes           = { .im2col, .im2col::w, .im2col::w::128 };
    .eviction: Eviction     = { .L2::evict_normal };

    coords: [5] if .tile::gather4;
    im2col-info: .u16[2] braced;
    im2col-info: [.dim - 2] if .im2col;

    where .im2col_modes iff im2col-info;

    since 9.4 sm_107f;
    effects: writes(cache) starts(bulk);
    example applypriority.async.bulk.tensor.2d.global.bulk_group.L2::evict_normal [%rd1, {%r1, %r2}];
"}
