//! Model to Rust. The output names every path in full, so that nothing in the user's scope changes it.

mod attribute;
mod conditions;
mod context;
mod declaration;
mod derive_above;
mod directive;
mod effects;
mod extension;
mod facts;
mod fields;
mod instruction;
mod modifier;
mod node;
mod sequence;
mod set;
mod spanned;
mod target_groups;
mod tokens;

pub(crate) use attribute::attribute;
pub(crate) use node::{node, node_eq};
pub(crate) use sequence::{parse, unparse};
pub(crate) use spanned::spanned;
