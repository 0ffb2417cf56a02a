//! Barriers across a warp, a CTA or a cluster, and control of other grids and clusters.

use crate::isa::{Completion, Multicast, Op};
use crate::{Scope, Sem, Space, Type, VectorWidth, ptx};

/// Waits at barrier `a` until `b` threads of the CTA, or all of them, have arrived.
#[ptx{"
    bar{.scope} .sync               a{, b};
    barrier{.scope} .sync{.aligned} a{, b} since 6.0 sm_30;

    .scope: Scope = { .cta };

    a: read .u32 in 0..=15;
    b: .u32 in 0..=4294967264 by 32;
    since 7.8 sm_20 if .scope;
    limited before sm_70 if barrier & !.aligned: all the threads of a warp must reach it together;
    effects: synchronizes(cta) convergent(cta) orders(.acq_rel, .cta);
    example bar.sync 0;
"}]
#[non_exhaustive]
pub struct BarrierSync;

/// Arrives at barrier `a`, which expects `b` threads, without waiting.
#[ptx{"
    opcode{.scope}.arrive {.aligned} a, b;

    opcode        = { bar, barrier };
    .scope: Scope = { .cta };

    a: read .u32 in 0..=15;
    b: .u32 in 32..=4294967264 by 32;

    where .aligned needs barrier;
    since 2.0 sm_20;
    since 6.0 sm_30 if barrier;
    since 7.8       if .scope;
    limited before sm_70 if barrier & !.aligned: all the threads of a warp must reach it together;
    effects: synchronizes(cta) convergent(warp) orders(.release, .cta);
    effects: convergent(cta) if bar | .aligned;
    example bar.arrive 1, 64;
"}]
#[non_exhaustive]
pub struct BarrierArrive;

/// Waits at barrier `a`, and combines the predicate `c` of all threads that arrive.
#[ptx{"
    bar{.scope}.red .op.type               d, a{, b}, {!}c;
    barrier{.scope}.red .op{.aligned}.type d, a{, b}, {!}c since 6.0 sm_30;

    .scope: Scope = { .cta };
    .op: Op       = { .popc, .and, .or };
    .type: Type   = { .u32, .pred };

    d: .type;
    a: .u32 in 0..=15;
    b: .u32 in 0..=4294967264 by 32;
    c: .pred pooled;

    where .popc iff .u32;
    since 2.0 sm_20;
    since 7.8 if .scope;
    limited before sm_70 if barrier & !.aligned: all the threads of a warp must reach it together;
    effects: synchronizes(cta) convergent(cta) orders(.acq_rel, .cta);
    example bar.red.popc.u32 %r1, 0, !%p1;
"}]
#[non_exhaustive]
pub struct BarrierRed;

/// Waits for the lanes of the warp that `membermask` names.
#[ptx{"
    bar.warp.sync membermask;

    membermask: read .u32;
    since 6.0 sm_30;
    limited before sm_70: all the threads that it names must reach it together;
    effects: synchronizes(warp) convergent(warp) orders(.acq_rel, .cta);
    example bar.warp.sync 0xffffffff;
"}]
#[non_exhaustive]
pub struct BarWarpSync;

/// Arrives at the cluster's barrier without waiting.
#[ptx{"
    barrier.cluster.arrive{.sem}{.aligned};

    .sem: Sem = { .release, .relaxed };

    since 7.8 sm_90;
    since 8.0 if .sem;
    effects: synchronizes(cluster) convergent(warp) orders(.sem|.release, .cluster);
    example barrier.cluster.arrive.relaxed.aligned;
"}]
#[non_exhaustive]
pub struct BarrierClusterArrive;

/// Waits until all threads have arrived at the cluster's barrier.
#[ptx{"
    barrier.cluster.wait{.sem}{.aligned};

    .sem: Sem = { .acquire };

    since 7.8 sm_90;
    since 8.0 if .sem;
    effects: synchronizes(cluster) convergent(warp) orders(.acquire, .cluster);
    example barrier.cluster.wait.aligned;
"}]
#[non_exhaustive]
pub struct BarrierClusterWait;

/// Lets dependent grids start, or waits for the grids that this one depends on.
#[ptx{"
    griddepcontrol.action;

    .action = { .launch_dependents, .wait };

    since 7.8 sm_90;
    effects: synchronizes(gpu);
    effects: orders(.acquire, .gpu) if .wait;
    example griddepcontrol.wait;
"}]
#[non_exhaustive]
pub struct Griddepcontrol;

/// Asks to cancel a cluster that has not started, so as to take over its work.
#[ptx{"
    clusterlaunchcontrol.try_cancel.async{.space}.completion{.multicast}.type [addr], [mbar];

    .space: Space           = { .shared::cta };
    .completion: Completion = { .mbarrier::complete_tx::bytes };
    .multicast: Multicast   = { .multicast::cluster::all };
    .type: Type             = { .b128 };

    addr: store .type in .space relaxed;
    mbar: atomic .b64 in .space relaxed;

    since 8.6 sm_100;
    since all_families!() if .multicast;
    effects: starts(mbarrier) orders(.release, .cluster) synchronizes(cluster) writes(other) volatile;
    example clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%r1], [%r2];
"}]
#[non_exhaustive]
pub struct ClusterlaunchcontrolTryCancel;

/// Reads from the response to a `try_cancel` whether it succeeded, or which CTA it cancelled.
#[ptx{"
    clusterlaunchcontrol.query_cancel .is_canceled.pred.atype        d, response;
    clusterlaunchcontrol.query_cancel .get_first_ctaid.vec.b32.atype d, response;
    clusterlaunchcontrol.query_cancel .dimension.b32.atype           d, response;

    .query            = { .is_canceled, .get_first_ctaid, .dimension };
    .dimension        = { .get_first_ctaid::x, .get_first_ctaid::y, .get_first_ctaid::z };
    .vec: VectorWidth = { .v4 };
    .dtype: Type      = { .pred, .b32 };
    .atype: Type      = { .b128 };

    d: .dtype;
    d: [.vec] sink if .vec;
    response: .atype;

    where .vec excludes d is sink;
    since 8.6 sm_100;
    effects: none;
    example clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 {%r1, %r2, %r3, _}, %q1;
"}]
#[non_exhaustive]
pub struct ClusterlaunchcontrolQueryCancel;
