//! Asynchronous transfers between shared memory and the logical endpoints of the fabric.

use crate::isa::{AccumulatorPrecision, CacheHint, Completion, Op, Report, SyncRestrict};
use crate::{Scope, Sem, Space, Type, ptx};

/// Declares a transfer to or from `offset` in the logical `endpoint`, which reports to `mbar`.
macro_rules! transfer {
    ($(#[$doc:meta])* $name:ident, $notation:literal) => {
        $(#[$doc])*
        #[ptx($notation, "
            .space: Space   = { .shared::cta };
            .report: Report = { .mbarrier::report::fabric };
            .sem: Sem       = { .relaxed };
            .scope: Scope   = { .sys };

            endpoint: .u32 reg in fabric;
            offset: .u64 reg;
            mbar: atomic .b64 in .space;

            since 9.3 sm_100;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

transfer! {
    /// Starts a copy from an endpoint to shared memory.
    FabricTryGet, "
    fabric.try_get.async .space.completion.report{.cache_hint}.sem.scope.type
        [dst], [endpoint, offset], size, [mbar]{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::bytes };
    .cache_hint: CacheHint  = { .L2::cache_hint };
    .type: Type             = { .b128 };

    dst: store bytes(size) in .space;
    endpoint: load bytes(size);
    size: .u32;
    cache-policy: .u64 with .cache_hint;

    effects: starts(mbarrier) synchronizes(cta) volatile;
    example fabric.try_get.async.shared::cta.mbarrier::complete_tx::bytes.mbarrier::report::fabric.relaxed.sys.b128 [%r1], [%r2, %rd1], 256, [%r3];
"}

transfer! {
    /// Starts a copy from shared memory to an endpoint.
    FabricTryPut, "
    fabric.try_put.async {.multimem}.space.completion.report{.cp_mask}{.counted::bytes}{.cache_hint}.sem.scope.type
        [endpoint, offset{, counter-offset}], [src], size, [mbar]{, byte-mask}{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::16B };
    .cache_hint: CacheHint  = { .L2::cache_hint };
    .type: Type             = { .b128 };

    endpoint: store bytes(size);
    endpoint: partial if .cp_mask;
    counter-offset: .u64 reg atomic bytes(8) from(endpoint) with .counted::bytes;
    src: load bytes(size) in .space;
    size: .u32;
    byte-mask: .u16 with .cp_mask;
    cache-policy: .u64 with .cache_hint;

    where .cp_mask excludes .counted::bytes;

    effects: starts(mbarrier, fabric) synchronizes(cta) volatile;
    example fabric.try_put.async.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.relaxed.sys.b128 [%r1, %rd1], [%r2], 256, [%r3];
"}

transfer! {
    /// Starts combining data in shared memory with that at an endpoint.
    FabricTryRed, "
    fabric.try_red.async {.multimem}.space.completion.report{.counted::bytes}{.cache_hint}.sem.scope.op.type
        [endpoint, offset{, counter-offset}], [src], size, [mbar]{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::16B };
    .cache_hint: CacheHint  = { .L2::cache_hint };
    .op: Op                 = { .and, .or, .xor, .add, .min, .max };
    .type: Type             = { .b32, .b64, .u32, .s32, .u64, .s64, .f16, .bf16, .f32, .f64 };

    endpoint: atomic bytes(size);
    counter-offset: .u64 reg atomic bytes(8) from(endpoint) with .counted::bytes;
    src: load bytes(size) in .space;
    size: .u32;
    cache-policy: .u64 with .cache_hint;

    where .{and, or, xor} iff .{b32, b64};
    where .{s32, s64} needs .{min, max};
    where .{f32, f64} needs .add;

    effects: starts(mbarrier, fabric) synchronizes(cta) volatile;
    example fabric.try_red.async.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.relaxed.sys.add.f32 [%r1, %rd1], [%r2], 256, [%r3];
"}

transfer! {
    /// Starts combining the data of all members of a multicast endpoint into shared memory.
    FabricTryPullred, "
    fabric.try_pullred.async .multimem.space.completion.report.sem.scope.op{.acc_prec}.type.sync
        [dst], [endpoint, offset], size, [mbar], membermask;

    .completion: Completion = { .mbarrier::complete_tx::bytes };
    .op: Op                 = { .and, .or, .xor, .add, .min, .max };
    .acc_prec: AccumulatorPrecision = { .acc::f16, .acc::f32 };
    .type: Type             = { .b32, .b64, .u32, .s32, .u64, .s64, .f16, .bf16, .f32, .f8type };
    .f8type                 = { .e4m3, .e5m2 };

    dst: store bytes(size) in .space;
    endpoint: load bytes(size);
    size: .u32;
    membermask: .u32 const in {-1, 4294967295};

    where .{and, or, xor} iff .{b32, b64};
    where .{s32, s64} needs .{min, max};
    where .f32 | .acc_prec needs .add;
    where .acc::f16 needs .f8type;
    where .acc::f32 needs .{f16, bf16} | .f8type;
    where .add & .f8type needs .acc_prec;

    since all_families!() if .acc_prec | .f8type;
    effects: starts(mbarrier) synchronizes(cta) volatile aligned(warp);
    example fabric.try_pullred.async.multimem.shared::cta.mbarrier::complete_tx::bytes.mbarrier::report::fabric.relaxed.sys.add.f32.sync [%r1], [%r2, %rd1], 256, [%r3], 0xffffffff;
"}

transfer! {
    /// Starts an atomic operation at an endpoint, with the operand in `src` and the old value going to `dst`.
    FabricTryAtom, "
    fabric.try_atom.async .space.completion.report{.cache_hint}.sem.scope.op.type
        [endpoint, offset], [dst], [src], [mbar]{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::16B };
    .cache_hint: CacheHint  = { .L2::cache_hint };
    .op: Op                 = { .and, .or, .xor, .exch, .cas, .add, .min, .max };
    .type: Type             = { .b32, .b64, .b128, .u32, .s32, .u64, .s64, .f16x2, .bf16x2, .f32, .f64 };

    endpoint: atomic bytes(.type / 8);
    endpoint: bytes(4) if .{f16x2, bf16x2};
    dst: store .type bytes(16) in .space;
    src: load .type bytes(16) in .space;
    src: bytes(32) if .cas;
    cache-policy: .u64 with .cache_hint;

    where .{and, or, xor, exch, cas} iff .{b32, b64, b128};
    where .b128 needs .{exch, cas};
    where .{s32, s64} needs .{min, max};
    where .{f32, f64} needs .add;

    since 9.4;
    effects: starts(mbarrier) synchronizes(cta) volatile;
    example fabric.try_atom.async.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.relaxed.sys.add.u32 [%r1, %rd1], [%r2], [%r3], [%r4];
"}

/// Hands the thread's earlier fabric operations to the hardware.
#[ptx{"
    fabric.submit {.op_restrict};
    fabric.submit.commit_group  since 9.5;

    .op_restrict = { .op_restrict::fetching };

    since 9.3 sm_100;
    effects: writes(other);
    example fabric.submit;
"}]
#[non_exhaustive]
pub struct FabricSubmit;

/// Waits until submitted fabric operations have read their sources, leaving at most `n` groups pending.
#[ptx{"
    fabric.wait .sync_restrict::reads;
    fabric.wait .sync_restrict::read  n  since 9.5;

    .sync_restrict: SyncRestrict = { .sync_restrict::reads, .sync_restrict::read };

    n: read .u32 const;

    since 9.3 sm_100;
    effects: waits_for_reads(fabric);
    example fabric.wait.sync_restrict::read 0;
"}]
#[non_exhaustive]
pub struct FabricWait;
