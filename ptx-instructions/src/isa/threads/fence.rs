//! Fences, which order accesses to memory.

use crate::isa::SyncRestrict;
use crate::{Scope, Sem, Space, ptx};

/// A way of reaching memory that a fence orders against the generic one, in both directions.
#[ptx("{ .alias, .async }")]
#[non_exhaustive]
pub enum Proxy {}

/// Two proxies that a fence orders in one direction, written `.to::from`.
#[ptx{"{
    .tensormap::generic, .async::generic, .generic::fabric, .fabric::generic, .fabric::fabric
}"}]
#[non_exhaustive]
pub enum ProxyDirection {}

/// Orders the thread's accesses to memory, as the threads of a scope see them.
#[ptx{"
    fence{.sem}.scope;
    fence .op_restrict.release.cluster                    since 8.0;
    fence .acquire.sync_restrict::shared::cluster.cluster;
    fence .release.sync_restrict::shared::cta.cluster;
    fence .proxy_kind.sync_restrict::read.release.sys     since 9.5;

    .sem: Sem                    = { .sc, .acq_rel, .acquire, .release };
    .scope: Scope                = { .cta, .cluster, .gpu, .sys };
    .op_restrict                 = { .mbarrier_init };
    .sync_restrict: SyncRestrict = { .sync_restrict::shared::cta, .sync_restrict::shared::cluster,
                                     .sync_restrict::read };
    .proxy_kind: Proxy           = { .alias };

    since 6.0 sm_70;
    since 7.8 sm_90 if .cluster;
    since 8.6 sm_90 if .{acquire, release} & !.op_restrict;
    effects: orders(.sem|.acq_rel, .scope);
    example fence.acq_rel.gpu;
"}]
#[non_exhaustive]
pub struct Fence;

/// Orders accesses to memory that go through different proxies.
#[ptx{"
    fence.proxy .alias;
    fence.proxy .alias.sem.sys                                                        since 9.4 sm_90;
    fence.proxy .async{.space}                                                        since 8.0 sm_90;
    fence.proxy .tensormap::generic.release.scope                                     since 8.3 sm_90;
    fence.proxy .tensormap::generic.acquire.scope [addr], size                        since 8.3 sm_90;
    fence.proxy .async::generic.acquire.sync_restrict::shared::cluster.cluster        since 8.6 sm_90;
    fence.proxy .async::generic.release.sync_restrict::shared::cta.cluster            since 8.6 sm_90;
    fence.proxy .async::generic.release.sync_restrict::shared::cluster::read.{cta, cluster} since 9.4 sm_90;
    fence.proxy .fabric.alias.sem.sys                                                 since 9.3 sm_100;

    .proxy_kind: Proxy           = { .alias, .async };
    .direction: ProxyDirection   = { .tensormap::generic, .async::generic, .fabric };
    .fabric                      = { .generic::fabric, .fabric::generic, .fabric::fabric };
    .space: Space                = { .global, .shared::cta, .shared::cluster };
    .sem: Sem                    = { .acquire, .release };
    .scope: Scope                = { .cta, .cluster, .gpu, .sys };
    .sync_restrict: SyncRestrict = { .sync_restrict::shared::cta, .sync_restrict::shared::cluster{::read} };

    addr: in generic relaxed;
    size: .u32 const in {128};
    since 7.5 sm_70;
    effects: orders(.sem|.acq_rel, .scope|.sys);
    example fence.proxy.async.shared::cta;
"}]
#[non_exhaustive]
pub struct FenceProxy;

/// The older spelling of `fence.sc`.
#[ptx{"
    membar.level;

    .level = { .cta, .gl, .sys };

    since 1.4;
    since 2.0 sm_20 if .sys;
    effects: orders(.sc, .cta) if .cta;
    effects: orders(.sc, .gpu) if .gl;
    effects: orders(.sc, .sys) if .sys;
    example membar.gl;
"}]
#[non_exhaustive]
pub struct Membar;

/// The older spelling of `fence.proxy`.
#[ptx{"
    membar.proxy.proxy_kind;

    .proxy_kind: Proxy = { .alias, .async };

    since 7.5 sm_60;
    since 8.0 sm_90 if .async;
    effects: orders(.acq_rel, .sys);
    example membar.proxy.alias;
"}]
#[non_exhaustive]
pub struct MembarProxy;

/// Copies a tensor map from shared to global memory, and releases it to the tensor map proxy.
#[ptx{"
    tensormap.cp_fenceproxy.dst_space.src_space.direction.sem.scope.sync.aligned [dst], [src], size;

    .dst_space: Space          = { .global };
    .src_space: Space          = { .shared::cta };
    .direction: ProxyDirection = { .tensormap::generic };
    .sem: Sem                  = { .release };
    .scope: Scope              = { .cta, .cluster, .gpu, .sys };

    dst: store bytes(size) in .dst_space relaxed;
    src: load bytes(size) in .src_space;
    size: .u32 const in {128};

    since 8.3 sm_90;
    effects: orders(.sem, .scope) aligned(warp);
    example tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%rd1], [%r1], 128;
"}]
#[non_exhaustive]
pub struct TensormapCpFenceproxy;
