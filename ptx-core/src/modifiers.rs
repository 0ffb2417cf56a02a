//! The modifiers that many instructions share, such as types and state spaces.

pub use crate::isa::{Comparison, Modifier, Rounding, Scope, Sem, Space, Type, VectorWidth};
