//! Directives and declarations, by recursive descent.

pub(crate) mod debug;
pub(crate) mod function;
pub(crate) mod initializer;
pub(crate) mod item;
pub(crate) mod keyword;
pub(crate) mod line_marker;
pub(crate) mod variable;
pub(crate) mod vendor;
