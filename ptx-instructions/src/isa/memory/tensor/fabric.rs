//! Asynchronous transfers between shared memory and a tensor at an endpoint of the fabric.

use crate::isa::memory::tensor::{ExtentOverride, TensorMode};
use crate::isa::{CacheHint, Completion, Geometry, Op, Report};
use crate::{Scope, Sem, Space, Type};

/// Declares a transfer to or from the tensor that starts at `offset` in the logical `endpoint`.
macro_rules! fabric_tensor_operation {
    ($(#[$doc:meta])* $name:ident, $notation:literal) => {
        tensor_operation! { $(#[$doc])* $name, "
            .space: Space          = { .shared::cta };
            .mode: TensorMode      = { .tile };
            .report: Report        = { .mbarrier::report::fabric };
            .cache_hint: CacheHint = { .L2::cache_hint };
            .sem: Sem              = { .relaxed };
            .scope: Scope          = { .sys };

            tensor-map: .u64 load bytes(128) in .space;
            sizes: .b16 exact;
            endpoint: .u32 reg in fabric;
            offset: .u64 reg;
            mbar: atomic .b64 in .space;
            cache-policy: .u64 with .cache_hint;

            since 9.4 sm_107f;
        ", $notation }
    };
}

fabric_tensor_operation! {
    /// Starts a copy of a box of a remote tensor to shared memory.
    FabricTryGetTensor, "
    fabric.try_get.async.tensor .dim.space{.mode}.completion.report{.cache_hint}
        .override::global_address{.override_extent}.sem.scope.type
        [dst], [tensor-map, endpoint, offset{, sizes{, lower-strides, upper-stride}}, coords], [mbar]{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::bytes };
    .type: Type             = { .b128 };

    dst: store in .space;
    endpoint: load;

    effects: starts(mbarrier) synchronizes(cta) volatile;
    example fabric.try_get.async.tensor.1d.shared::cta.mbarrier::complete_tx::bytes.mbarrier::report::fabric.override::global_address.relaxed.sys.b128 [%r1], [%rd2, %r3, %rd1, {%r4}], [%r5];
"}

fabric_tensor_operation! {
    /// Starts a copy from shared memory to a box of a remote tensor.
    FabricTryPutTensor, "
    fabric.try_put.async.tensor {.multimem}.dim.space{.mode}.completion.report{.counted::bytes}{.cache_hint}
        .override::global_address{.override_extent}.sem.scope.type
        [tensor-map, endpoint, offset{, counter-offset}{, sizes{, lower-strides, upper-stride}}, coords],
        [src], size, [mbar]{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::16B };
    .type: Type             = { .b128 };

    endpoint: store bytes(size);
    counter-offset: .u64 reg atomic bytes(8) from(endpoint) with .counted::bytes;
    src: load bytes(size) in .space;
    size: .u32;

    effects: starts(mbarrier, fabric) synchronizes(cta) volatile;
    example fabric.try_put.async.tensor.1d.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.override::global_address.relaxed.sys.b128 [%rd2, %r2, %rd1, {%r3}], [%r4], 256, [%r5];
"}

fabric_tensor_operation! {
    /// Starts combining data in shared memory with a box of a remote tensor.
    FabricTryRedTensor, "
    fabric.try_red.async.tensor {.multimem}.dim.space{.mode}.completion.report{.counted::bytes}{.cache_hint}
        .override::global_address{.override_extent}.sem.scope.op
        [tensor-map, endpoint, offset{, counter-offset}{, sizes{, lower-strides, upper-stride}}, coords],
        [src], size, [mbar]{, cache-policy};

    .completion: Completion = { .mbarrier::complete_tx::16B };
    .op: Op                 = { .and, .or, .xor, .add, .min, .max };

    endpoint: atomic bytes(size);
    counter-offset: .u64 reg atomic bytes(8) from(endpoint) with .counted::bytes;
    src: load bytes(size) in .space;
    size: .u32;

    effects: starts(mbarrier, fabric) synchronizes(cta) volatile;
    example fabric.try_red.async.tensor.1d.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.override::global_address.relaxed.sys.add [%rd2, %r2, %rd1, {%r3}], [%r4], 256, [%r5];
"}
