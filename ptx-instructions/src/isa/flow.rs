//! Control flow.

use crate::ptx;

/// Jumps to a label.
#[ptx(
    "
    bra{.uni} target;

    target: read label;
    flow branch;
    example bra.uni done;
"
)]
#[non_exhaustive]
pub struct Bra;

/// Jumps to the label at `index` in a `.branchtargets` list.
#[ptx(
    "
    brx.idx{.uni} index, targets;

    index: read .u32;
    targets: targets;
    flow branch;
    since 6.0 sm_30;
    example brx.idx %r1, cases;
"
)]
#[non_exhaustive]
pub struct BrxIdx;

/// Calls a function, by its name or through a register.
#[ptx(
    "
    call{.uni} {(returns),} callee{, (arguments)}{, prototype};

    returns: write sink;
    callee: read callee;
    prototype: prototype;
    flow call;
    since 2.1 sm_20 if prototype;
    example call.uni (result), square, (x);
"
)]
#[non_exhaustive]
pub struct Call;

/// Returns to the caller. In a kernel it ends the thread.
#[ptx(
    "
    ret{.uni};

    flow return;
    example ret;
"
)]
#[non_exhaustive]
pub struct Ret;

/// Ends the thread.
#[ptx(
    "
    exit;

    flow exit;
    example exit;
"
)]
#[non_exhaustive]
pub struct Exit;

/// Aborts the kernel with an error.
#[ptx(
    "
    trap;

    flow exit;
    example trap;
"
)]
#[non_exhaustive]
pub struct Trap;
