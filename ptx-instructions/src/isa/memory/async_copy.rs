//! Asynchronous copies of plain memory, and waiting for them.

use crate::isa::{
    CacheHint, CacheLevel, CacheOp, Completion, Eviction, Multicast, Op, PrefetchSize, Report,
    SyncRestrict,
};
use crate::{Scope, Sem, Space, Type, ptx};

/// Starts a copy of up to 16 bytes from global to shared memory.
///
/// `src_size` is how many of the bytes to read, or a predicate that is true to read none. The rest become zero.
#[ptx{"
    cp.async.cop.dst_space.src_space{.cache_hint}{.prefetch_size} [dst], [src], cp-size{, src-size}{, cache-policy};

    .cop: CacheOp                = { .ca, .cg };
    .dst_space: Space            = { .shared{::cta} };
    .src_space: Space            = { .global };
    .cache_hint: CacheHint       = { .L2::cache_hint };
    .prefetch_size: PrefetchSize = { .L2::64B, .L2::128B, .L2::256B };

    dst: store bytes(cp-size) in .dst_space;
    src: load bytes(cp-size) in .src_space relaxed;
    src: partial if src-size;
    cp-size: .u32 const in {4, 8, 16};
    cp-size: in {16} if .cg;
    src-size: .u32|.pred in 0..=16;
    cache-policy: .u64 with .cache_hint;

    where cp-size in {4} excludes src-size in 5..=16;
    where cp-size in {8} excludes src-size in 9..=16;

    since 7.0 sm_80;
    since 7.4 if .cache_hint | .prefetch_size;
    since 7.5 if src-size is .pred | src-size is negated;
    effects: starts(cp_async);
    example cp.async.cg.shared.global [%r1], [%rd1], 16, %r2;
"}]
#[non_exhaustive]
pub struct CpAsync;

/// Makes a group of the thread's `cp.async` copies that are in none yet.
#[ptx{"
    cp.async.commit_group;

    since 7.0 sm_80;
    effects: commits(cp_async);
    example cp.async.commit_group;
"}]
#[non_exhaustive]
pub struct CpAsyncCommitGroup;

/// Waits until at most the `n` latest groups of `cp.async` copies are pending.
#[ptx{"
    cp.async.wait_group n;

    n: read .u32 const;
    since 7.0 sm_80;
    effects: waits(cp_async);
    example cp.async.wait_group 1;
"}]
#[non_exhaustive]
pub struct CpAsyncWaitGroup;

/// Waits for all of the thread's `cp.async` copies.
#[ptx{"
    cp.async.wait_all;

    since 7.0 sm_80;
    effects: commits(cp_async) waits(cp_async);
    example cp.async.wait_all;
"}]
#[non_exhaustive]
pub struct CpAsyncWaitAll;

/// Arrives at an mbarrier once the thread's earlier `cp.async` copies are complete.
#[ptx{"
    cp.async.mbarrier.arrive{.noinc}{.space}.type [addr];

    .space: Space = { .shared{::cta} };
    .type: Type   = { .b64 };

    addr: atomic .type in .space relaxed;

    since 7.0 sm_80;
    since 7.8 if .shared::cta;
    effects: starts(mbarrier) writes(other) synchronizes(cta);
    example cp.async.mbarrier.arrive.noinc.shared.b64 [%r1];
"}]
#[non_exhaustive]
pub struct CpAsyncMbarrierArrive;

/// Starts a copy of `size` bytes to or from shared memory.
#[ptx{"
    cp.async.bulk{.sem}{.scope}.shared::cta.global.mbarrier::complete_tx::bytes{.report}{.cache_hint}{.ignore_oob}{.type}
        [dst], [src], size{, ignoreBytesLeft, ignoreBytesRight}, [mbar]{, cache-policy}
        since 8.6;
    cp.async.bulk{.sem}{.scope}.shared::cluster.global.mbarrier::complete_tx::bytes{.report}{.multicast}{.cache_hint}{.type}
        [dst], [src], size, [mbar]{, ctaMask}{, cache-policy};
    cp.async.bulk{.sem}{.cta, .cluster}.shared::cluster.shared::cta.mbarrier::complete_tx::bytes{.type}
        [dst], [src], size, [mbar];
    cp.async.bulk{.sem}{.scope}.global.shared::cta.bulk_group{.cache_hint}{.cp_mask}{.type}
        [dst], [src], size{, cache-policy}{, byteMask};

    .sem: Sem               = { .weak, .relaxed };
    .scope: Scope           = { .cta, .cluster, .gpu, .sys };
    .dst_space: Space       = { .shared::cta, .shared::cluster, .global };
    .src_space: Space       = { .global, .shared::cta };
    .completion: Completion = { .mbarrier::complete_tx::bytes, .bulk_group };
    .report: Report         = { .mbarrier::report::disabled, .validity };
    .validity               = { .mbarrier::report::validity::per_16bytes::80000000,
                                .mbarrier::report::validity::per_16bytes::8000,
                                .mbarrier::report::validity::per_16bytes::80,
                                .mbarrier::report::validity::per_16bytes::8,
                                .mbarrier::report::validity::per_element::ff };
    .multicast: Multicast   = { .multicast::cluster{::16b, ::32b} };
    .cache_hint: CacheHint  = { .L2::cache_hint };
    .type: Type             = { .b128 };

    dst: store bytes(size) in .dst_space relaxed;
    src: load bytes(size) in .src_space relaxed;
    dst: partial if .cp_mask;
    src: partial if .ignore_oob;
    size: .u32 in 0..=1048560 by 16;
    ignoreBytesLeft, ignoreBytesRight: .u32 in 0..=15;
    mbar: atomic .b64 in .dst_space;
    ctaMask: .u16 in 0..=65535;
    ctaMask: .u32 in 0..=4294967295 if .multicast::cluster::32b;
    cache-policy: .u64 with .cache_hint;
    byteMask: .u16 with .cp_mask;

    where .relaxed iff .scope;
    where .relaxed needs .type;
    where .weak excludes .type;
    where .ignore_oob iff ignoreBytesLeft;
    where .ignore_oob excludes .validity;
    where .multicast iff ctaMask;

    since 8.0 sm_90;
    since 8.6 sm_100  if .cp_mask;
    since 9.2         if .ignore_oob;
    since 9.3         if .sem;
    since 9.4         if .multicast::cluster::16b;
    since 9.4 sm_107f if .multicast::cluster::32b | .report;
    since sm_90a tcgen05_families!() if .relaxed & .dst_space == .shared::cluster & .src_space == .global;
    effects: starts(bulk) if .bulk_group;
    effects: starts(mbarrier) orders(.release, .cluster) synchronizes(cluster) if mbar;
    example cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%r1], [%rd1], 4096, [%r2];
"}]
#[non_exhaustive]
pub struct CpAsyncBulk;

/// Starts combining `size` bytes of shared memory into the values at another address.
#[ptx{"
    cp.reduce.async.bulk{.sem.scope}.shared::cluster.src_space.mbarrier::complete_tx::bytes.op.{b32, u32, s32, u64}
        [dst], [src], size, [mbar];
    cp.reduce.async.bulk{.sem.scope}.global.src_space.bulk_group{.cache_hint}.op{.noftz}.type
        [dst], [src], size{, cache-policy};

    .sem: Sem               = { .relaxed };
    .scope: Scope           = { .cta, .cluster, .gpu, .sys };
    .dst_space: Space       = { .shared::cluster, .global };
    .src_space: Space       = { .shared::cta };
    .completion: Completion = { .mbarrier::complete_tx::bytes, .bulk_group };
    .cache_hint: CacheHint  = { .L2::cache_hint };
    .op: Op                 = { .and, .or, .xor, .add, .inc, .dec, .min, .max };
    .type: Type             = { .b32, .b64, .u32, .u64, .s32, .s64, .f16, .bf16, .f32, .f64 };

    dst: atomic bytes(size) in .dst_space relaxed;
    src: load bytes(size) in .src_space;
    size: .u32 in 0..=1048560 by 16;
    mbar: atomic .b64 in .dst_space;
    cache-policy: .u64 with .cache_hint;

    where .{and, or, xor} iff .{b32, b64};
    where .{inc, dec} needs .u32;
    where .s64 needs .{min, max};
    where .{f32, f64} needs .add;
    where .add & .{f16, bf16} needs .noftz;
    where .noftz needs .add & .{f16, bf16, f32};
    where .shared::cluster & .u64 needs .add;
    where .shared::cluster excludes .{gpu, sys};

    since 8.0 sm_90;
    since 9.3 if .sem;
    since 9.4 if .noftz & .f32;
    effects: starts(bulk) if .bulk_group;
    effects: starts(mbarrier) orders(.release, .cluster) synchronizes(cluster) if mbar;
    example cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%rd1], [%r1], 4096;
"}]
#[non_exhaustive]
pub struct CpReduceAsyncBulk;

/// Starts bringing `size` bytes of global memory into a cache.
#[ptx{"
    cp.async.bulk.prefetch.level.space{.cache_hint} [src], size{, cache-policy};
    cp.async.bulk.prefetch.level.space.eviction     [src], size                 since 9.4 sm_107f;

    .level: CacheLevel     = { .L2 };
    .space: Space          = { .global };
    .cache_hint: CacheHint = { .L2::cache_hint };
    .eviction: Eviction    = { .L2::evict_last };

    src: in .space relaxed;
    size: .u32 in 0..=1048560 by 16;
    cache-policy: .u64 with .cache_hint;

    since 8.0 sm_90;
    effects: writes(cache);
    example cp.async.bulk.prefetch.L2.global [%rd1], 4096;
"}]
#[non_exhaustive]
pub struct CpAsyncBulkPrefetch;

/// Makes a group of the thread's `.bulk_group` operations that are in none yet.
#[ptx{"
    cp.async.bulk.commit_group;

    since 8.0 sm_90;
    effects: commits(bulk);
    example cp.async.bulk.commit_group;
"}]
#[non_exhaustive]
pub struct CpAsyncBulkCommitGroup;

/// Waits until at most the `n` latest bulk groups are pending, or with `.read`, are still reading their source.
#[ptx{"
    cp.async.bulk.wait_group{.read}        n;
    cp.async.bulk.wait_group.sync_restrict n since 9.5;

    .sync_restrict: SyncRestrict = { .sync_restrict::proxy::async };

    n: read .u32 const;
    since 8.0 sm_90;
    effects: waits(bulk) if !.read & !.sync_restrict;
    effects: waits_for_reads(bulk) if .read;
    effects: reads(other) writes(other) if .sync_restrict;
    example cp.async.bulk.wait_group.read 0;
"}]
#[non_exhaustive]
pub struct CpAsyncBulkWaitGroup;
