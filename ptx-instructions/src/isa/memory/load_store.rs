//! Loads and stores.

use crate::isa::{CacheHint, CacheOp, Completion, Eviction, PrefetchSize};
use crate::{Scope, Sem, Space, Type, VectorWidth, ptx};

/// Loads a value or a vector from memory.
#[ptx{"
    ld{.weak}{.space}{.cop}{.nc}{.l1_eviction}{.l2_eviction}{.cache_hint}{.prefetch_size}{.vec}.type
        d, [a]{.unified}{, cache-policy};
    ld.volatile{.space}{.l2_eviction}{.prefetch_size}{.vec}.type
        d, [a]{.unified};
    ld.{relaxed, acquire}.scope{.space}{.l1_eviction}{.l2_eviction}{.cache_hint}{.prefetch_size}{.vec}.type
        d, [a]{.unified}{, cache-policy};
    ld .mmio.{relaxed, acquire}.sys{.global}.type
        d, [a]{.unified};
    ld{.global}{.nc}{.l2_eviction}{.vec}.type.proxy
        d, [a]{.unified};

    .sem: Sem                    = { .weak, .volatile, .relaxed, .acquire };
    .scope: Scope                = { .cta, .cluster, .gpu, .sys };
    .space: Space                = { .global, .const, .local, .param{::entry, ::func}, .shared{::cta, ::cluster} };
    .cop: CacheOp                = { .ca, .cg, .cs, .lu, .cv };
    .l1_eviction: Eviction       = { .L1::evict_normal, .L1::evict_unchanged, .L1::evict_first, .L1::evict_last,
                                     .L1::no_allocate };
    .l2_eviction: Eviction       = { .L2::evict_normal, .L2::evict_first, .L2::evict_last };
    .cache_hint: CacheHint       = { .L2::cache_hint };
    .prefetch_size: PrefetchSize = { .L2::64B, .L2::128B, .L2::256B };
    .vec: VectorWidth            = { .v2, .v4, .v8 };
    .type: Type                  = { .b8, .u8, .s8, .b16, .u16, .s16,
                                     .b32, .u32, .s32, .f32, .b64, .u64, .s64, .f64, .b128 };
    .proxy                       = { .proxy::readonly };

    d: .type[.vec] relaxed;
    d: sink if .vec;
    a: load .type[.vec] in .space;
    cache-policy: .u64 with .cache_hint;

    where .cop excludes .l1_eviction;
    where .nc needs .global;
    where .nc excludes .weak | .{lu, cv};
    where .{volatile, relaxed, acquire} excludes .{const, param, param::entry, param::func};
    where .{relaxed, acquire} excludes .local;
    where .l1_eviction | .cache_hint | .prefetch_size needs .global | !.space;
    where .param::func excludes a is register;
    where a is unified needs .global | !.space;
    where .b128 excludes .vec | .proxy;
    where .v8 excludes .{b64, u64, s64, f64};
    // An access of 256 bits
    where (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64}) needs .global | !.space;
    where .l2_eviction needs (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64});
    where .vec excludes d is sink;

    since 1.1        if .volatile;
    since 2.0 sm_20  if !.space | .cop;
    since 3.1 sm_32  if .nc;
    since 6.0 sm_70  if .{weak, relaxed, acquire};
    since 7.4 sm_70  if .l1_eviction;
    since 7.4 sm_75  if .prefetch_size;
    since 7.4 sm_80  if .cache_hint | .L2::256B;
    since 7.8        if .shared::cta;
    since 7.8 sm_90  if .shared::cluster | .cluster;
    since 8.2        if .mmio;
    since 8.3        if .{param::entry, param::func};
    since 8.3 sm_70  if .b128;
    since 8.4        if .b128 & .sys;
    since 8.8 sm_100 if (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64});
    since 9.1        if .volatile & .local;
    since 9.3        if .mmio & .acquire;
    since 9.4 sm_90  if .proxy;
    differs before sm_70 if .volatile & !.{global, local}:
        the threads of a warp run in step, which code without a barrier may rely on;
    effects: orders(.sem, .scope) volatile if .{volatile, relaxed, acquire};
    effects: volatile if .cv;
    example ld.global.nc.v2.f32 {%f1, %f2}, [%rd1+8];
"}]
#[non_exhaustive]
pub struct Ld;

/// Loads read-only data from an address that is the same across the warp.
#[ptx{"
    ldu{.space}{.vec}.type d, [a];

    .space: Space     = { .global };
    .vec: VectorWidth = { .v2, .v4 };
    .type: Type       = { .b8, .u8, .s8, .b16, .u16, .s16,
                          .b32, .u32, .s32, .f32, .b64, .u64, .s64, .f64, .b128 };

    d: .type[.vec] relaxed;
    d: sink if .vec;
    a: load .type[.vec] in .space;

    where .b128 excludes .vec;
    where .v4 excludes .{b64, u64, s64, f64};
    where .vec excludes d is sink;

    since 2.0 sm_20;
    since 8.3 sm_70 if .b128;
    effects: uniform;
    example ldu.global.f32 %f1, [%rd1];
"}]
#[non_exhaustive]
pub struct Ldu;

/// Stores a value or a vector to memory.
#[ptx{"
    st{.weak}{.space}{.cop}{.l1_eviction}{.l2_eviction}{.cache_hint}{.vec}.type              [a], b{, cache-policy};
    st.volatile{.space}{.l2_eviction}{.vec}.type                                             [a], b;
    st.{relaxed, release}.scope{.space}{.l1_eviction}{.l2_eviction}{.cache_hint}{.vec}.type  [a], b{, cache-policy};
    st .mmio.{relaxed, release}.sys{.global}.type                                            [a], b;

    .sem: Sem              = { .weak, .volatile, .relaxed, .release };
    .scope: Scope          = { .cta, .cluster, .gpu, .sys };
    .space: Space          = { .global, .local, .param{::func}, .shared{::cta, ::cluster} };
    .cop: CacheOp          = { .wb, .cg, .cs, .wt };
    .l1_eviction: Eviction = { .L1::evict_normal, .L1::evict_unchanged, .L1::evict_first, .L1::evict_last,
                               .L1::no_allocate };
    .l2_eviction: Eviction = { .L2::evict_normal, .L2::evict_first, .L2::evict_last };
    .cache_hint: CacheHint = { .L2::cache_hint };
    .vec: VectorWidth      = { .v2, .v4, .v8 };
    .type: Type            = { .b8, .u8, .s8, .b16, .u16, .s16,
                               .b32, .u32, .s32, .f32, .b64, .u64, .s64, .f64, .b128 };

    a: store .type[.vec] in .space;
    b: .type[.vec] relaxed;
    b: sink if (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64});
    cache-policy: .u64 with .cache_hint;

    where .cop excludes .l1_eviction;
    where .{volatile, relaxed, release} excludes .{param, param::func};
    where .{relaxed, release} excludes .local;
    where .param::func excludes a is register;
    where .l1_eviction | .cache_hint needs .global | !.space;
    where .b128 excludes .vec;
    where .v8 excludes .{b64, u64, s64, f64};
    // An access of 256 bits
    where (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64}) needs .global | !.space;
    where .l2_eviction needs (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64});

    since 1.1        if .volatile;
    since 2.0 sm_20  if !.space | .cop;
    since 6.0 sm_70  if .{weak, relaxed, release};
    since 7.4 sm_70  if .l1_eviction;
    since 7.4 sm_80  if .cache_hint;
    since 7.8        if .shared::cta;
    since 7.8 sm_90  if .shared::cluster | .cluster;
    since 8.2        if .mmio;
    since 8.3        if .param::func;
    since 8.3 sm_70  if .b128;
    since 8.4        if .b128 & .sys;
    since 8.8 sm_100 if (.v8 & .{b32, u32, s32, f32}) | (.v4 & .{b64, u64, s64, f64});
    since 9.1        if .volatile & .local;
    since 9.3        if .mmio & .release;
    differs before sm_70 if .volatile & !.{global, local}:
        the threads of a warp run in step, which code without a barrier may rely on;
    effects: orders(.sem, .scope) volatile if .{volatile, relaxed, release};
    example st.release.gpu.global.u32 [%rd1], %r1;
"}]
#[non_exhaustive]
pub struct St;

/// Starts a store that completes asynchronously.
#[ptx{"
    st.async{.weak}{.shared{::cta, ::cluster}}.completion{.vec}.type  [a], b, [mbar];
    st.async .cluster{.shared::cluster}.completion{.vec}.type         [a], b, [mbar];
    st.async{.mmio}.release.{gpu, sys}{.global}.type                  [a], b;

    .sem: Sem               = { .weak, .release };
    .scope: Scope           = { .cluster, .gpu, .sys };
    .space: Space           = { .global, .shared{::cta, ::cluster} };
    .completion: Completion = { .mbarrier::complete_tx::bytes };
    .vec: VectorWidth       = { .v2, .v4 };
    .type: Type             = { .b8, .u8, .s8, .b16, .u16, .s16,
                                .b32, .u32, .s32, .f32, .b64, .u64, .s64, .f64, .b128 };

    a: store .type[.vec] in .space relaxed;
    b: .type;
    b: [.vec] if .completion & !.b128;
    mbar: atomic .b64 in .space relaxed;

    where .completion excludes .{b8, u8, s8, b16, u16, s16};
    where .b128 needs .completion & !.vec;
    where .v4 excludes .{b64, u64, s64, f64};
    where .mmio & .{b8, u8, s8} needs .sys;

    since 8.1 sm_90;
    since 8.7 sm_100 if .release;
    since 9.2        if .b128;
    until 9.1        if .mmio & .gpu;
    effects: starts(store) orders(.sem, .scope) volatile;
    effects: starts(mbarrier) orders(.release, .cluster) synchronizes(cluster) if mbar;
    example st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r1], %r2, [%r3];
"}]
#[non_exhaustive]
pub struct StAsync;

/// Fills a range of shared memory with zeros.
#[ptx{"
    st.bulk{.sem}{.space} [a], size, initval;

    .sem: Sem     = { .weak };
    .space: Space = { .shared::cta };

    a: store bytes(size) in .space relaxed;
    size: .u32|.u64 in 0..=16777216 by 8;
    initval: .u64 const in {0};

    since 8.6 sm_100;
    since 9.0 if size is .b32 | size is .u32 | size is .s32;
    effects: none;
    example st.bulk.weak.shared::cta [%r1], 1024, 0;
"}]
#[non_exhaustive]
pub struct StBulk;
