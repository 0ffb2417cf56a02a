//! The table of directives, NVIDIA's and vendors' alike.

pub(crate) mod standard;
pub(crate) mod table;
