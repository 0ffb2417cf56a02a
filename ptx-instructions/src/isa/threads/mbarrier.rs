//! Barriers that live in shared memory and count both threads and bytes.

use crate::isa::Multicast;
use crate::{Scope, Sem, Space, Type, ptx};

/// How an mbarrier is laid out in its 64 bits.
#[ptx("{ .layout::v0, .layout::v1 }")]
#[non_exhaustive]
pub enum MbarrierLayout {}

/// Which of an mbarrier's phases a wait looks at.
#[ptx("{ .phase_type::primary, .phase_type::conditional }")]
#[non_exhaustive]
pub enum PhaseType {}

/// Sets up an mbarrier that expects `count` arrivals in each phase.
#[ptx{"
    mbarrier.init{.layout}{.space}.type [addr], count;

    .layout: MbarrierLayout = { .layout::v0, .layout::v1 };
    .space: Space           = { .shared{::cta} };
    .type: Type             = { .b64 };

    addr: store .type in .space only .shared;
    count: .u32 in 1..=1048575;

    since 7.0 sm_80;
    since 7.8       if .shared::cta;
    since 9.3 sm_90 if .layout;
    effects: none;
    example mbarrier.init.shared.b64 [%r1], 128;
"}]
#[non_exhaustive]
pub struct MbarrierInit;

/// Ends the life of an mbarrier, so that its memory can be used again.
#[ptx{"
    mbarrier.inval{.space}.type [addr];

    .space: Space = { .shared{::cta} };
    .type: Type   = { .b64 };

    addr: store .type in .space only .shared;

    since 7.0 sm_80;
    since 7.8 if .shared::cta;
    effects: none;
    example mbarrier.inval.shared.b64 [%r1];
"}]
#[non_exhaustive]
pub struct MbarrierInval;

/// Adds what the two instructions that change the transaction count share.
macro_rules! transaction {
    ($(#[$doc:meta])* $name:ident, $own:tt) => {
        $(#[$doc])*
        #[ptx($own, "
            .sem: Sem             = { .relaxed };
            .scope: Scope         = { .cta, .cluster };
            .space: Space         = { .shared{::cta, ::cluster} };
            .multicast: Multicast = { .multicast::cluster::32b };
            .type: Type           = { .b64 };

            addr: atomic .type in .space only .shared;
            txCount: .u32;
            ctaMask: .u32 in 0..=4294967295 with .multicast;

            where .multicast needs .shared::cluster | !.space;

            since 8.0 sm_90;
            since 9.4 sm_107f if .multicast;
            effects: synchronizes(cta) volatile;
            effects: synchronizes(cluster) if .cluster | !.space | .shared::cluster;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

transaction! {
    /// Raises the number of bytes that the current phase waits for.
    MbarrierExpectTx, "
    mbarrier.expect_tx{.sem.scope}{.space}{.multicast}.type [addr], txCount{, ctaMask};
    example mbarrier.expect_tx.relaxed.cta.shared.b64 [%r1], 4096;
"
}

transaction! {
    /// Lowers the number of bytes that the current phase waits for.
    MbarrierCompleteTx, "
    mbarrier.complete_tx{.sem.scope}{.space}{.multicast}.type [addr], txCount{, ctaMask};
    example mbarrier.complete_tx.relaxed.cta.shared.b64 [%r1], 4096;
"
}

/// Adds what the two ways to arrive share.
macro_rules! arrival {
    ($(#[$doc:meta])* $name:ident, $own:tt) => {
        $(#[$doc])*
        #[ptx($own, "
            .sem: Sem             = { .release, .relaxed };
            .scope: Scope         = { .cta, .cluster };
            .space: Space         = { .shared{::cta, ::cluster} };
            .multicast: Multicast = { .multicast::cluster::32b };
            .type: Type           = { .b64 };

            state: .u64 sink;
            addr: atomic .type in .space only .shared;
            count: .u32 in 1..=4294967295;
            txCount: .u32;
            ctaMask: .u32 in 0..=4294967295 with .multicast;

            where .shared::cluster needs state is sink;
            where .multicast needs .shared::cluster | !.space;

            since 7.0 sm_80;
            since 7.8         if .shared::cta;
            since 7.8 sm_90   if count & !.noComplete;
            since 8.0         if .sem;
            since 8.0 sm_90   if .expect_tx | .shared::cluster | .cluster;
            since 8.6 sm_90   if .relaxed;
            since 9.4 sm_107f if .multicast;
            effects: synchronizes(cta) orders(.sem|.release, .scope|.cta) volatile;
            effects: synchronizes(cluster) if .cluster | !.space | .shared::cluster;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

arrival! {
    /// Arrives at an mbarrier, and gives the state to wait on.
    MbarrierArrive, "
    mbarrier.arrive{.sem.scope}{.space}{.multicast}.type            state, [addr]{, count}{, ctaMask};
    mbarrier.arrive.expect_tx{.sem.scope}{.space}{.multicast}.type  state, [addr], txCount{, ctaMask};
    mbarrier.arrive .noComplete{.release.cta}{.shared{::cta}}.type  state, [addr], count;
    since 7.1 if state is sink;
    example mbarrier.arrive.expect_tx.shared.b64 %rd1, [%r1], 4096;
"
}

arrival! {
    /// Arrives at an mbarrier, and lowers the number of arrivals that later phases expect.
    MbarrierArriveDrop, "
    mbarrier.arrive_drop{.sem.scope}{.space}{.multicast}.type            state, [addr]{, count}{, ctaMask};
    mbarrier.arrive_drop.expect_tx{.sem.scope}{.space}{.multicast}.type  state, [addr], txCount{, ctaMask};
    mbarrier.arrive_drop .noComplete{.release.cta}{.shared{::cta}}.type  state, [addr], count;
    example mbarrier.arrive_drop.shared.b64 _, [%r1];
"
}

/// Adds what the two ways to wait share.
macro_rules! wait {
    ($(#[$doc:meta])* $name:ident, $own:tt) => {
        $(#[$doc])*
        #[ptx($own, "
            .phase_type: PhaseType = { .phase_type::primary, .phase_type::conditional };
            .sem: Sem              = { .acquire, .relaxed };
            .scope: Scope          = { .cta, .cluster };
            .space: Space          = { .shared{::cta} };
            .type: Type            = { .b64 };

            waitComplete: .pred;
            reportPredicate: .pred sink;
            reportValue: write .b8;
            addr: load .type in .space only .shared;
            state: .u64;
            phaseParity: .u32 in 0..=1;

            where reportPredicate | reportValue needs .phase_type::primary;
            where .phase_type::conditional needs .parity;

            since 7.1       if .parity;
            since 7.8       if .shared::cta;
            since 8.0       if .sem;
            since 8.0 sm_90 if .cluster;
            since 8.6 sm_90 if .relaxed;
            since 9.3 sm_90 if .phase_type;
            effects: synchronizes(cta) orders(.sem|.acquire, .scope|.cta) waits(mbarrier) volatile divergent;
            effects: synchronizes(cluster) if .cluster;
        ")]
        #[non_exhaustive]
        pub struct $name;
    };
}

wait! {
    /// Tells at once whether a phase of an mbarrier is complete.
    MbarrierTestWait, "
    mbarrier.test_wait{.phase_type}{.sem.scope}{.space}.type
        waitComplete{|reportPredicate}{, reportValue}, [addr], state;
    mbarrier.test_wait.parity{.phase_type}{.sem.scope}{.space}.type
        waitComplete{|reportPredicate}{, reportValue}, [addr], phaseParity;
    since 7.0 sm_80;
    example mbarrier.test_wait.acquire.cta.shared.b64 %p1, [%r1], %rd1;
"
}

wait! {
    /// Waits a limited time for a phase of an mbarrier, and tells whether it is complete.
    MbarrierTryWait, "
    mbarrier.try_wait{.phase_type}{.sem.scope}{.space}.type
        waitComplete{|reportPredicate}{, reportValue}, [addr], state{, suspendTimeHint};
    mbarrier.try_wait.parity{.phase_type}{.sem.scope}{.space}.type
        waitComplete{|reportPredicate}{, reportValue}, [addr], phaseParity{, suspendTimeHint};
    suspendTimeHint: .u32;
    since 7.8 sm_90;
    example mbarrier.try_wait.parity.shared.b64 %p1, [%r1], %r2;
"
}

/// Reads the number of pending arrivals from the state that an arrival gave.
#[ptx{"
    mbarrier.pending_count{.layout}.type count, state;

    .layout: MbarrierLayout = { .layout::v0 };
    .type: Type             = { .b64 };

    count: .u32;
    state: .u64;

    since 7.0 sm_80;
    since 9.3 sm_90 if .layout;
    effects: none;
    example mbarrier.pending_count.b64 %r1, %rd1;
"}]
#[non_exhaustive]
pub struct MbarrierPendingCount;

/// Tells whether an mbarrier has a given layout.
#[ptx{"
    mbarrier.check_layout.layout{.space}.type p, [addr];

    .layout: MbarrierLayout = { .layout::v0, .layout::v1 };
    .space: Space           = { .shared{::cta} };
    .type: Type             = { .b64 };

    p: .pred;
    addr: load .type in .space;

    since 9.3 sm_90;
    effects: none;
    example mbarrier.check_layout.layout::v1.shared::cta.b64 %p1, [%r1];
"}]
#[non_exhaustive]
pub struct MbarrierCheckLayout;
