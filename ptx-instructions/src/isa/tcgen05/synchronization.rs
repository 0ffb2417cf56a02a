//! Ordering of the asynchronous tensor core operations.

use crate::isa::{Completion, CtaGroup, Multicast, SyncRestrict};
use crate::{Space, Type, ptx};

/// Waits for the thread's earlier loads from, or stores to, tensor memory.
#[ptx{"
    tcgen05.operation .sync.aligned;

    .operation = { .wait::ld, .wait::st };

    since 8.6 tcgen05_families!();
    effects: aligned(warp) waits(tcgen05_ld) if .wait::ld;
    effects: aligned(warp) waits(tcgen05_st) if .wait::st;
    example tcgen05.wait::ld.sync.aligned;
"}]
#[non_exhaustive]
pub struct Tcgen05Wait;

/// Orders tensor core operations against a synchronization of threads.
#[ptx{"
    tcgen05.position ;

    .position = { .fence::before_thread_sync, .fence::after_thread_sync };

    since 8.6 tcgen05_families!();
    effects: orders(.release, .cluster) if .fence::before_thread_sync;
    effects: orders(.acquire, .cluster) if .fence::after_thread_sync;
    example tcgen05.fence::before_thread_sync;
"}]
#[non_exhaustive]
pub struct Tcgen05Fence;

/// Makes an mbarrier track the thread's earlier tensor core operations.
#[ptx{"
    tcgen05.commit .cta_group.completion{.sync_restrict}{.space}{.multicast}.type  [mbar]{, cta-mask};

    .cta_group: CtaGroup         = { .cta_group::1, .cta_group::2 };
    .completion: Completion      = { .mbarrier::arrive::one };
    .sync_restrict: SyncRestrict = { .sync_restrict::shared::read::mma::a };
    .space: Space                = { .shared::cluster };
    .multicast: Multicast        = { .multicast::cluster{::16b, ::32b} };
    .type: Type                  = { .b64 };

    mbar: atomic .type in .space relaxed;
    cta-mask: .u16 in 0..=65535;
    cta-mask: .u32 in 0..=4294967295 if .multicast::cluster::32b;

    where .multicast iff cta-mask;

    where .cta_group is uniform;
    since 8.6 tcgen05_families!();
    since 9.4 if .multicast::cluster::16b;
    since 9.4 sm_107f if .multicast::cluster::32b | .sync_restrict;
    effects: starts(mbarrier) writes(other) synchronizes(cluster);
    example tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%r1];
"}]
#[non_exhaustive]
pub struct Tcgen05Commit;
