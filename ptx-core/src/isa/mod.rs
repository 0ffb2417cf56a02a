//! Facts about the ISA that belong to no instruction: versions, targets and special registers.

pub(crate) mod special;
mod version;

pub use version::Version;
