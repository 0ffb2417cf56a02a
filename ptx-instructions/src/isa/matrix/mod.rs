//! Matrix instructions that a warp or a warpgroup runs on fragments held in registers.

mod fragment;
mod mma;
mod modifiers;
mod movement;
mod sparsity;
mod wgmma;
mod wmma;

pub use mma::*;
pub use modifiers::*;
pub use movement::*;
pub use sparsity::*;
pub use wgmma::*;
pub use wmma::*;
