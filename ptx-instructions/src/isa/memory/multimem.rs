//! Accesses to a multimem address, which stands for a location on each of several GPUs.

use crate::isa::{AccumulatorPrecision, Completion, Op};
use crate::{Scope, Sem, Space, Type, VectorWidth, ptx};

/// Loads from every location and reduces the values to one.
#[ptx{"
    multimem.ld_reduce{.weak}{.space}.op{.acc_prec}{.vec}.type       d, [a];
    multimem.ld_reduce.ldsem.scope{.space}.op{.acc_prec}{.vec}.type  d, [a];

    .sem: Sem         = { .weak, .ldsem };
    .ldsem            = { .relaxed, .acquire };
    .scope: Scope     = { .cta, .cluster, .gpu, .sys };
    .space: Space     = { .global };
    .op: Op           = { .and, .or, .xor, .add, .min, .max };
    .acc_prec: AccumulatorPrecision = { .acc::f32, .acc::f16 };
    .vec: VectorWidth = { .v2, .v4, .v8 };
    .type: Type       = { .int, .half, .fp8, .f32, .f64 };
    .int              = { .b32, .b64, .u32, .u64, .s32, .s64 };
    .half             = { .f16, .f16x2, .bf16, .bf16x2 };
    .fp8              = { .e5m2, .e5m2x2, .e5m2x4, .e4m3, .e4m3x2, .e4m3x4 };

    d: .type;
    d: .b8 if .{e5m2, e4m3};
    d: .b16 if .{e5m2x2, e4m3x2};
    d: .b32 if .{e5m2x4, e4m3x4};
    d: [.vec] if !.int;
    d: sink if .vec;
    a: load .type[.vec] in .space;

    where .{and, or, xor} iff .{b32, b64};
    where .s64 needs .{min, max};
    where .{f32, f64} | .acc_prec needs .add;
    where .acc::f32 needs .half;
    where .acc::f16 needs .fp8;
    where .vec excludes .int | .f64;
    where .{f16, bf16, e5m2x2, e4m3x2} needs .vec;
    where .{e5m2, e4m3} needs .{v4, v8};
    where .v8 excludes .{f16x2, bf16x2, e5m2x4, e4m3x4, f32};
    where .vec excludes d is sink;

    since 8.1 sm_90;
    since 8.2 if .acc::f32;
    since 8.6 tcgen05_families!() sm_120a sm_121a if .fp8;
    effects: orders(.sem, .scope) volatile if .ldsem;
    example multimem.ld_reduce.relaxed.sys.add.v2.f32 {%f1, %f2}, [%rd1];
"}]
#[non_exhaustive]
pub struct MultimemLdReduce;

/// Stores to every location.
#[ptx{"
    multimem.st{.weak}{.space}{.vec}.type       [a], b;
    multimem.st.stsem.scope{.space}{.vec}.type  [a], b;

    .sem: Sem         = { .weak, .stsem };
    .stsem            = { .relaxed, .release };
    .scope: Scope     = { .cta, .cluster, .gpu, .sys };
    .space: Space     = { .global };
    .vec: VectorWidth = { .v2, .v4, .v8 };
    .type: Type       = { .int, .f16, .f16x2, .bf16, .bf16x2, .fp8, .f32, .f64 };
    .int              = { .b32, .b64, .u32, .u64, .s32, .s64 };
    .fp8              = { .e5m2, .e5m2x2, .e5m2x4, .e4m3, .e4m3x2, .e4m3x4 };

    a: store .type[.vec] in .space;
    b: .type;
    b: .b8 if .{e5m2, e4m3};
    b: .b16 if .{e5m2x2, e4m3x2};
    b: .b32 if .{e5m2x4, e4m3x4};
    b: [.vec] if !.int;

    where .vec excludes .int | .f64;
    where .{f16, bf16, e5m2x2, e4m3x2} needs .vec;
    where .{e5m2, e4m3} needs .{v4, v8};
    where .v8 excludes .{f16x2, bf16x2, e5m2x4, e4m3x4, f32};

    since 8.1 sm_90;
    since 8.6 tcgen05_families!() sm_120a sm_121a if .fp8;
    effects: orders(.sem, .scope) volatile if .stsem;
    example multimem.st.relaxed.sys.b32 [%rd1], %r1;
"}]
#[non_exhaustive]
pub struct MultimemSt;

/// Updates every location atomically.
#[ptx{"
    multimem.red{.sem.scope}{.space}.op{.vec}.type [a], b;

    .sem: Sem         = { .relaxed, .release };
    .scope: Scope     = { .cta, .cluster, .gpu, .sys };
    .space: Space     = { .global };
    .op: Op           = { .and, .or, .xor, .add, .min, .max };
    .vec: VectorWidth = { .v2, .v4, .v8 };
    .type: Type       = { .int, .half, .f32, .f64 };
    .int              = { .b32, .b64, .u32, .u64, .s32, .s64 };
    .half             = { .f16, .f16x2, .bf16, .bf16x2 };

    a: atomic .type[.vec] in .space;
    b: .type;
    b: [.vec] if !.int;

    where .{and, or, xor} iff .{b32, b64};
    where .s64 needs .{min, max};
    where .{min, max} needs .int | (.half & .vec);
    where .vec excludes .int | .f64;
    where .{f16, bf16} needs .vec;
    where .v8 needs .{f16, bf16};

    since 8.1 sm_90;
    effects: orders(.sem, .scope) volatile;
    example multimem.red.release.sys.add.u32 [%rd1], 1;
"}]
#[non_exhaustive]
pub struct MultimemRed;

/// Starts a store to every location.
#[ptx{"
    multimem.st.async.sem.scope{.space}.type [a], b;

    .sem: Sem     = { .release };
    .scope: Scope = { .gpu, .sys };
    .space: Space = { .global };
    .type: Type   = { .b8, .b16, .b32, .b64, .u8, .u16, .u32, .u64, .s8, .s16, .s32, .s64, .f32, .f64 };

    a: store .type in .space relaxed;
    b: .type relaxed;

    since 9.3 sm_100;
    effects: starts(store) orders(.sem, .scope) volatile;
    example multimem.st.async.release.sys.u32 [%rd1], %r1;
"}]
#[non_exhaustive]
pub struct MultimemStAsync;

/// Starts an atomic update of every location.
#[ptx{"
    multimem.red.async.sem.scope{.space}.op.type [a], b;

    .sem: Sem     = { .release };
    .scope: Scope = { .gpu, .sys };
    .space: Space = { .global };
    .op: Op       = { .add };
    .type: Type   = { .u32, .s32, .u64 };

    a: atomic .type in .space relaxed;
    b: .type;

    since 9.3 sm_100;
    effects: starts(store) orders(.sem, .scope) volatile;
    example multimem.red.async.release.sys.add.u32 [%rd1], %r1;
"}]
#[non_exhaustive]
pub struct MultimemRedAsync;

/// Starts a copy of `size` bytes from shared memory to every location.
#[ptx{"
    multimem.cp.async.bulk{.sem}{.scope}.dst_space.src_space.completion{.cp_mask}{.type}
        [dst], [src], size{, byteMask};

    .sem: Sem               = { .weak, .relaxed };
    .scope: Scope           = { .cta, .cluster, .gpu, .sys };
    .dst_space: Space       = { .global };
    .src_space: Space       = { .shared::cta };
    .completion: Completion = { .bulk_group };
    .type: Type             = { .b128 };

    dst: store bytes(size) in .dst_space relaxed;
    dst: partial if .cp_mask;
    src: load bytes(size) in .src_space;
    size: .u32 in 0..=1048560 by 16;
    byteMask: .u16 with .cp_mask;

    where .relaxed iff .scope;
    where .relaxed needs .type;
    where .weak excludes .type;

    since 9.1 sm_90;
    since sm_100 if .cp_mask;
    since 9.3    if .sem;
    effects: starts(bulk);
    example multimem.cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], 4096;
"}]
#[non_exhaustive]
pub struct MultimemCpAsyncBulk;

/// Starts combining `size` bytes of shared memory into the values at every location.
#[ptx{"
    multimem.cp.reduce.async.bulk{.sem.scope}.dst_space.src_space.completion.op{.noftz}.type [dst], [src], size;

    .sem: Sem               = { .relaxed };
    .scope: Scope           = { .cta, .cluster, .gpu, .sys };
    .dst_space: Space       = { .global };
    .src_space: Space       = { .shared::cta };
    .completion: Completion = { .bulk_group };
    .op: Op                 = { .and, .or, .xor, .add, .inc, .dec, .min, .max };
    .type: Type             = { .b32, .b64, .u32, .u64, .s32, .s64, .f16, .bf16, .f32, .f64 };

    dst: atomic bytes(size) in .dst_space relaxed;
    src: load bytes(size) in .src_space;
    size: .u32 in 0..=1048560 by 16;

    where .{and, or, xor} iff .{b32, b64};
    where .{inc, dec} needs .u32;
    where .s64 needs .{min, max};
    where .{f32, f64} needs .add;
    where .add & .{f16, bf16} needs .noftz;
    where .noftz needs .add & .{f16, bf16, f32};

    since 9.1 sm_90;
    since 9.3 if .sem;
    since 9.4 if .noftz & .f32;
    effects: starts(bulk);
    example multimem.cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%rd1], [%r1], 4096;
"}]
#[non_exhaustive]
pub struct MultimemCpReduceAsyncBulk;
