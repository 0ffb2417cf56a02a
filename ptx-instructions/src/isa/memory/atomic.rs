//! Atomic read-modify-write operations.

use crate::isa::{CacheHint, Completion, Op};
use crate::{Scope, Sem, Space, Type, VectorWidth, ptx};

/// Adds what `atom` and `red` share, which is all but exchanging and the result.
macro_rules! atomic {
    ($(#[$doc:meta])* $name:ident, $own:tt) => {
        $(#[$doc])*
        #[ptx($own, "
            .scope: Scope          = { .cta, .cluster, .gpu, .sys };
            .space: Space          = { .global, .shared{::cta, ::cluster} };
            .cache_hint: CacheHint = { .L2::cache_hint };
            .vec: VectorWidth      = { .v2, .v4, .v8 };
            .half_word_type        = { .f16, .bf16 };
            .packed_type           = { .f16x2, .bf16x2 };

            a: atomic .type in .space;
            b: .type;
            a, b: [.vec] if .vec;
            cache-policy: .u64 with .cache_hint;

            where .{and, or, xor} needs .{b32, b64};
            where .{inc, dec} needs .u32;
            where .add needs .{u32, s32, u64, f32, f64, half_word_type, packed_type};
            where .{min, max} needs .{u32, s32, u64, s64} | (.{half_word_type, packed_type} & .vec);
            where .{half_word_type, packed_type} needs .noftz;
            where .noftz needs .{half_word_type, packed_type, f32};
            where .vec needs .{half_word_type, packed_type, f32};
            where .v8 needs .half_word_type;
            where .vec | .cache_hint needs .global | !.space;

            since sm_11;
            since sm_12     if .space & !.global;
            since 1.2 sm_12 if .{b64, u64};
            since 2.0 sm_20 if !.space | .f32 | (.{b64, u64} & !.global);
            since 3.1 sm_32 if .{b64, u64, s64} & .{and, or, xor, min, max};
            since 5.0 sm_60 if .f64 | .scope;
            since 6.0 sm_70 if .sem;
            since 6.2 sm_60 if .f16x2;
            since 6.3 sm_70 if .f16;
            since 7.4 sm_80 if .cache_hint;
            since 7.8       if .shared::cta;
            since 7.8 sm_90 if .{bf16, bf16x2} | .shared::cluster | .cluster;
            since 8.1 sm_90 if .vec;
            since 9.4 sm_90 if .noftz & .f32;
            effects: orders(.sem, .scope|.gpu) volatile;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

atomic! {
    /// Updates a value in memory atomically, and gives the old value.
    Atom, "
    atom{.sem}{.scope}{.space}.update{.noftz}{.cache_hint}{.vec}.type d, [a], b{, cache-policy};
    atom{.sem}{.scope}{.space}.cas.type                               d, [a], b, c;

    .sem: Sem   = { .relaxed, .acquire, .release, .acq_rel };
    .op: Op     = { .update, .cas };
    .update     = { .and, .or, .xor, .add, .inc, .dec, .min, .max, .exch };
    .type: Type = { .b16, .b32, .b64, .b128, .u32, .u64, .s32, .s64, .half_word_type, .packed_type, .f32, .f64 };

    d: .type sink;
    d: [.vec] if .vec;
    c: .type;

    where .exch needs .{b32, b64, b128};
    where .cas needs .{b16, b32, b64, b128};

    since 6.3 sm_70 if .b16;
    since 8.3 sm_90 if .b128;
    since 8.4       if .b128 & .sys;
    limited before sm_70 if .{cas, exch}: a thread that spins on a lock can keep its warp from ever freeing it;
    example atom.global.add.u32 %r1, [%rd1], 1;
"
}

atomic! {
    /// Updates a value in memory atomically.
    Red, "
    red{.sem}{.scope}{.space}.op{.noftz}{.cache_hint}{.vec}.type [a], b{, cache-policy};

    .sem: Sem   = { .relaxed, .release };
    .op: Op     = { .and, .or, .xor, .add, .inc, .dec, .min, .max };
    .type: Type = { .b32, .b64, .u32, .u64, .s32, .s64, .half_word_type, .packed_type, .f32, .f64 };

    since 1.2;
    example red.global.add.f32 [%rd1], %f1;
"
}

/// Starts an atomic update that completes asynchronously.
#[ptx{"
    red.async.relaxed.cluster{.shared::cluster}.completion.op.type [a], b, [mbar];
    red.async{.mmio}.release.{gpu, sys}{.global}.op.type           [a], b          since 8.7 sm_100;

    .sem: Sem               = { .relaxed, .release };
    .scope: Scope           = { .cluster, .gpu, .sys };
    .space: Space           = { .global, .shared::cluster };
    .completion: Completion = { .mbarrier::complete_tx::bytes };
    .op: Op                 = { .and, .or, .xor, .add, .inc, .dec, .min, .max };
    .type: Type             = { .b32, .u32, .s32, .u64, .s64 };

    a: atomic .type in .space relaxed;
    b: .type;
    mbar: atomic .b64 in .space relaxed;

    where .{and, or, xor} iff .b32;
    where .{inc, dec} needs .u32;
    where .{u64, s64} needs .add;

    since 8.1 sm_90;
    until 9.1 if .mmio & .gpu;
    effects: starts(store) orders(.sem, .scope) volatile;
    effects: starts(mbarrier) orders(.release, .cluster) synchronizes(cluster) if mbar;
    example red.async.relaxed.cluster.mbarrier::complete_tx::bytes.add.u32 [%rd1], %r1, [%rd2];
"}]
#[non_exhaustive]
pub struct RedAsync;
