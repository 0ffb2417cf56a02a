//! The derives.

mod ambiguity;
pub(crate) mod node;
pub(crate) mod sequence;
pub(crate) mod spanned;
