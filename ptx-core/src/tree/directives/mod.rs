//! Directives and declarations.

pub(crate) mod data_width;
pub(crate) mod debug;
pub(crate) mod extent;
pub(crate) mod function;
pub(crate) mod header;
pub(crate) mod initializer;
pub(crate) mod metadata;
pub(crate) mod storage_word;
pub(crate) mod variable;
pub(crate) mod vendor_directive;
