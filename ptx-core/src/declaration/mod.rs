//! What `#[ptx]` declarations become: constant tables, and the traits that join a struct to its table.

mod arg;
pub(crate) mod directive;
mod effect;
pub(crate) mod extension;
#[cfg(feature = "serde")]
pub(crate) mod flattening;
pub(crate) mod glue;
pub(crate) mod matched;
pub(crate) mod noted;
pub(crate) mod operand_type;
#[cfg(feature = "serde")]
pub(crate) mod serde;
pub(crate) mod set;
mod syntax;
pub(crate) mod table;
pub(crate) mod target_group;
mod unknown;
pub(crate) mod word_check;

pub use arg::{Arg, Punctuation};
pub use effect::{Access, Divergence, Flow, Memory, Role, State, Threads};
pub use glue::{Declared, Member, Node, NodeMut};
pub use matched::Match;
pub use operand_type::OperandType;
pub use syntax::Syntax;
pub use unknown::Unknown;
