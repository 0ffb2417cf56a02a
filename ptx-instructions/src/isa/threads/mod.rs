//! Barriers, fences and what the lanes of a warp do together.

mod barrier;
mod fence;
mod mbarrier;
mod warp;

pub use barrier::*;
pub use fence::*;
pub use mbarrier::*;
pub use warp::*;
