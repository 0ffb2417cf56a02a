//! Facts about the ISA that belong to no instruction: versions, targets and special registers.

pub(crate) mod special;
pub(crate) mod target;
mod version;

pub use version::Version;
