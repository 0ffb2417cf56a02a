//! The modifiers that several families share. Values are only ever appended.

use crate::ptx;

/// The operation that combines two values in a reduction, an atomic or a predicate.
#[ptx("{ .and, .or, .xor, .add, .inc, .dec, .min, .max, .exch, .cas, .popc }")]
#[non_exhaustive]
pub enum Op {}

/// Which part of a value of twice the width is used: one of its halves, or all of it.
#[ptx("{ .hi, .lo, .wide }")]
#[non_exhaustive]
pub enum Part {}

/// How close to the exact result a float operation without a rounding mode comes.
#[ptx("{ .approx, .full }")]
#[non_exhaustive]
pub enum Precision {}

/// A cache operator.
#[ptx("{ .ca, .cg, .cs, .lu, .cv, .wb, .wt }")]
#[non_exhaustive]
pub enum CacheOp {}

/// The geometry of a texture, a surface or a tensor.
#[ptx("{ .1d, .2d, .3d, .4d, .5d, .a1d, .a2d, .cube, .acube, .2dms, .a2dms }")]
#[non_exhaustive]
pub enum Geometry {}

/// What happens to a value that is out of range.
#[ptx("{ .clamp, .wrap, .trap, .zero }")]
#[non_exhaustive]
pub enum Clamp {}

/// How many times a unit of data is repeated.
#[ptx("{ .x1, .x2, .x4, .x8, .x16, .x32, .x64, .x128 }")]
#[non_exhaustive]
pub enum Repeat {}

/// How many CTAs take part in an operation.
#[ptx("{ .cta_group::1, .cta_group::2 }")]
#[non_exhaustive]
pub enum CtaGroup {}

/// How an asynchronous operation reports that it is complete.
#[ptx{"{
    .bulk_group, .mbarrier::complete_tx::bytes, .mbarrier::complete_tx::16B, .mbarrier::arrive::one
}"}]
#[non_exhaustive]
pub enum Completion {}

/// That an operation reaches several CTAs of the cluster, and how they are chosen.
#[ptx("{ .multicast::cluster{::16b, ::32b, ::all} }")]
#[non_exhaustive]
pub enum Multicast {}

/// The cache that an instruction's `cache-policy` operand applies to.
#[ptx("{ .L2::cache_hint }")]
#[non_exhaustive]
pub enum CacheHint {}

/// A level of the cache hierarchy.
#[ptx("{ .L1, .L2, .L1::32B }")]
#[non_exhaustive]
pub enum CacheLevel {}

/// How readily a cache gives up the data that an instruction touches.
#[ptx{"{
    .L1::evict_normal, .L1::evict_unchanged, .L1::evict_first, .L1::evict_last, .L1::no_allocate,
    .L2::evict_normal, .L2::evict_unchanged, .L2::evict_first, .L2::evict_last
}"}]
#[non_exhaustive]
pub enum Eviction {}

/// How much data around an access is also brought into the cache.
#[ptx("{ .L2::64B, .L2::128B, .L2::256B }")]
#[non_exhaustive]
pub enum PrefetchSize {}

/// What an asynchronous copy reports through its mbarrier about the data it moved.
#[ptx{"{
    .mbarrier::report::disabled,
    .mbarrier::report::validity::per_16bytes::80000000,
    .mbarrier::report::validity::per_16bytes::8000,
    .mbarrier::report::validity::per_16bytes::80,
    .mbarrier::report::validity::per_16bytes::8,
    .mbarrier::report::validity::per_element::ff,
    .mbarrier::report::fabric
}"}]
#[non_exhaustive]
pub enum Report {}

/// The kind of access to which a fence or a wait is limited.
#[ptx{"{
    .sync_restrict::shared::cta, .sync_restrict::shared::cluster, .sync_restrict::shared::cluster::read,
    .sync_restrict::read, .sync_restrict::proxy::async, .sync_restrict::reads,
    .sync_restrict::shared::read::mma::a
}"}]
#[non_exhaustive]
pub enum SyncRestrict {}

/// The precision in which narrower values are summed.
#[ptx("{ .acc::f16, .acc::f32 }")]
#[non_exhaustive]
pub enum AccumulatorPrecision {}
