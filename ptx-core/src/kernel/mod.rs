//! What a launcher needs to know about a kernel.

mod extent;
mod layout;

pub(crate) use extent::Extent;
pub(crate) use layout::parameter_bytes;
