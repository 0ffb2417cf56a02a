//! Control flow.

use crate::ptx;

/// Ends the thread.
#[ptx("
    exit;

    flow exit;
    example exit;
")]
#[non_exhaustive]
pub struct Exit;
