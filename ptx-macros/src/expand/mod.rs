//! Model to Rust. The output names every path in full, so that nothing in the user's scope changes it.

mod attribute;
mod context;
mod derive_above;
pub(crate) mod derives;
mod directive;
mod extension;
pub(crate) mod instruction;
mod modifier;
mod set;
mod target_groups;
mod tokens;

pub(crate) use attribute::attribute;
pub(crate) use derives::node::{node, node_eq};
pub(crate) use derives::sequence::{parse, unparse};
pub(crate) use derives::spanned::spanned;
