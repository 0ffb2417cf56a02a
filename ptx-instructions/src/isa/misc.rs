//! Debugging, profiling, sleeping and the register budget.

use crate::{Type, ptx};

/// Stops at a breakpoint.
#[ptx{"
    brkpt;

    since sm_11;
    effects: writes(other);
    example brkpt;
"}]
#[non_exhaustive]
pub struct Brkpt;

/// Suspends the thread for about `t` nanoseconds.
#[ptx{"
    nanosleep.type t;

    .type: Type = { .u32 };

    t: read .type;
    since 6.2 sm_70;
    effects: writes(other);
    example nanosleep.u32 100;
"}]
#[non_exhaustive]
pub struct Nanosleep;

/// Triggers a performance monitor event or, with `.mask`, one for each bit of `a`.
#[ptx{"
    pmevent       a  since 1.4;
    pmevent.mask  a  since 3.0 sm_20;

    a: read .u32 const in 0..=15;
    a: in 0..=65535 if .mask;
    effects: writes(other);
    example pmevent 3;
"}]
#[non_exhaustive]
pub struct Pmevent;

/// Raises or lowers the number of registers that each thread of the warp owns.
#[ptx{"
    setmaxnreg.action .sync.aligned.type count;

    .action     = { .inc, .dec };
    .type: Type = { .u32, .s32 };

    count: read .type const in 24..=256 by 8;
    since 8.0 sm_90a all_families!();
    effects: writes(other) synchronizes(cta) convergent(warpgroup);
    example setmaxnreg.inc.sync.aligned.u32 232;
"}]
#[non_exhaustive]
pub struct Setmaxnreg;

/// Records an event in the trace.
#[ptx{"
    trace.mark {.cond}{.type} event-id{, {!}predicate}{, payload}{, event-label};

    .type: Type = { .b32, .b64 };

    event-id: read .u32 const in 0..=4095;
    predicate: .pred reg with .cond;
    payload: .type with .type;
    event-label: metadata;
    since 9.5 sm_107f;
    effects: writes(other);
    example trace.mark.b32 1, %r1;
"}]
#[non_exhaustive]
pub struct TraceMark;
