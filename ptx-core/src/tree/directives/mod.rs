//! Directives and declarations.

pub(crate) mod debug;
pub(crate) mod extent;
pub(crate) mod function;
pub(crate) mod initializer;
pub(crate) mod variable;
