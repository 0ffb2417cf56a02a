//! Control flow.

use crate::ptx;

/// Jumps to a label.
#[ptx{"
    bra{.uni} target;

    target: read label;
    flow branch;
    effects: uniform if .uni;
    example bra.uni done;
"}]
#[non_exhaustive]
pub struct Bra;

/// Jumps to the label at `index` in a `.branchtargets` list.
#[ptx{"
    brx.idx{.uni} index, targets;

    index: read .u32;
    targets: targets;
    flow branch;
    since 6.0 sm_30;
    effects: uniform if .uni;
    example brx.idx %r1, cases;
"}]
#[non_exhaustive]
pub struct BrxIdx;

/// Calls a function, by its name or through a register.
#[ptx{"
    call{.uni} {(returns),} callee{, (arguments)}{, prototype};

    returns: write sink;
    callee: read callee;
    prototype: prototype;
    flow call;
    since 2.1 sm_20 if prototype;
    // Whatever the callee does. It restores the stack pointer, and need not keep the carry flag.
    effects: reads(stack) reads(other) writes(carry) writes(cache) writes(other) touches(unknown) volatile divergent;
    effects: orders(.sc, .sys) synchronizes(sys) convergent(sys) starts(unknown);
    example call.uni (result), square, (x);
"}]
#[non_exhaustive]
pub struct Call;

/// Returns to the caller. In a kernel it ends the thread.
#[ptx{"
    ret{.uni};

    flow return;
    effects: uniform if .uni;
    example ret;
"}]
#[non_exhaustive]
pub struct Ret;

/// Ends the thread.
#[ptx{"
    exit;

    flow exit;
    effects: none;
    example exit;
"}]
#[non_exhaustive]
pub struct Exit;

/// Aborts the kernel with an error.
#[ptx{"
    trap;

    flow exit;
    effects: writes(other);
    example trap;
"}]
#[non_exhaustive]
pub struct Trap;
