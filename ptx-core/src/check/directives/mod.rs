//! The rules of directives and declarations.

pub(crate) mod debug;
pub(crate) mod function;
pub(crate) mod header;
pub(crate) mod initializer;
pub(crate) mod pragma;
pub(crate) mod redeclaration;
pub(crate) mod target_list;
pub(crate) mod variable;
pub(crate) mod vendor;
