//! What belongs to no one instruction: versions, targets, gates, special registers and the shared modifiers.

pub(crate) mod architecture;
pub(crate) mod gate;
mod modifier;
mod role;
pub(crate) mod special;
mod special_names;
pub(crate) mod target;
mod ty;
mod version;

pub(crate) use modifier::number_in;
pub use modifier::{Comparison, Modifier, Relation, Rounding, Scope, Sem, Space, VectorWidth};
pub use role::Role;
pub use special_names::Special;
pub use target::{Target, TargetOption};
pub use ty::Type;
pub(crate) use ty::TypeClass;
pub use version::Version;
