//! What `#[ptx]` declarations become: constant tables, and the traits that join a struct to its table.

mod arg;
pub(crate) mod directives;
mod effect;
pub(crate) mod fast_operands;
pub(crate) mod matched;
pub(crate) mod operand_type;
pub(crate) mod sets;
#[cfg(feature = "serde")]
pub(crate) mod stored;
mod syntax;
pub(crate) mod table;
pub(crate) mod target_group;
pub(crate) mod traits;
mod unknown;
pub(crate) mod word_check;

pub use crate::isa::Role;
pub use arg::{Arg, Punctuation};
pub use effect::{Access, AsyncKind, Divergence, Flow, Memory, State, Threads};
pub use matched::Match;
pub use operand_type::OperandType;
pub use syntax::Syntax;
pub use traits::{Declared, Member, Node, NodeMut};
pub use unknown::Unknown;
