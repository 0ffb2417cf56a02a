//! Allocation of tensor memory, in columns.

use crate::isa::CtaGroup;
use crate::{Space, Type, ptx};

/// Allocates tensor memory and stores its address to shared memory.
#[ptx{"
    tcgen05.alloc {.exclusive}.cta_group.sync.aligned{.space}.type  [dst], n-cols;

    .cta_group: CtaGroup = { .cta_group::1, .cta_group::2 };
    .space: Space        = { .shared::cta };
    .type: Type          = { .b32 };

    dst: store .type in .space relaxed;
    n-cols: .u32 in {32, 64, 128, 256, 512};
    n-cols: in 32..=4294967264 by 32 if .exclusive;

    where .cta_group is uniform;
    since 8.6 tcgen05_families!();
    since 9.4 if .exclusive;
    effects: reads(other) writes(other) stores(tmem) aligned(warp);
    effects: synchronizes(cluster) if .cta_group::2;
    example tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%r1], 128;
"}]
#[non_exhaustive]
pub struct Tcgen05Alloc;

/// Frees tensor memory.
#[ptx{"
    tcgen05.dealloc {.exclusive}.cta_group.sync.aligned.type  taddr, n-cols;

    .cta_group: CtaGroup = { .cta_group::1, .cta_group::2 };
    .type: Type          = { .b32 };

    taddr: read .u32;
    n-cols: .u32 in {32, 64, 128, 256, 512};
    n-cols: in 32..=4294967264 by 32 if .exclusive;

    where .cta_group is uniform;
    since 8.6 tcgen05_families!();
    since 9.4 if .exclusive;
    effects: reads(other) writes(other) stores(tmem) aligned(warp);
    effects: synchronizes(cluster) if .cta_group::2;
    example tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r1, 128;
"}]
#[non_exhaustive]
pub struct Tcgen05Dealloc;

/// Promises that the CTA allocates no more tensor memory.
#[ptx{"
    tcgen05.relinquish_alloc_permit .cta_group.sync.aligned;

    .cta_group: CtaGroup = { .cta_group::1, .cta_group::2 };

    where .cta_group is uniform;
    since 8.6 tcgen05_families!();
    effects: reads(other) writes(other) aligned(warp);
    effects: synchronizes(cluster) if .cta_group::2;
    example tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;
"}]
#[non_exhaustive]
pub struct Tcgen05RelinquishAllocPermit;
