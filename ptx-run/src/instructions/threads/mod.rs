//! What threads do together.

mod barrier;
mod mbarrier;
mod warp;

files!(barrier mbarrier warp);
