//! The grid, its clusters and their warps. A step runs for all the lanes of a warp that are at it.

pub(crate) mod access;
mod barriers;
mod calls;
mod cluster;
pub(crate) mod context;
pub(crate) mod fault;
pub(crate) mod grid;
pub(crate) mod lanes;
pub(crate) mod locate;
pub(crate) mod mbarrier;
mod meeting;
pub(crate) mod ordering;
mod races;
pub(crate) mod registers;
pub(crate) mod special;
mod stall;
mod steps;
pub(crate) mod system;
mod transfer;
