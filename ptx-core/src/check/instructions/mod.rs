//! The rules of instructions, all of which come from their declarations.

pub(crate) mod address;
pub(crate) mod call;
pub(crate) mod operand;
pub(crate) mod site;
pub(crate) mod types;
pub(crate) mod verdict;
