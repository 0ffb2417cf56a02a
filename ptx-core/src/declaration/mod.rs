//! What `#[ptx]` declarations become, and the one matcher that serves them all.
//!
//! The macro emits a [`table`] and the [`glue`] for each struct. [`head`] matches modifiers to a line,
//! [`form`] turns that into the operands to expect, and [`fit`] judges each of them.

mod cache;
mod candidates;
pub(crate) mod condition;
pub(crate) mod fit;
pub(crate) mod form;
pub(crate) mod glue;
pub(crate) mod head;
pub(crate) mod matched;
mod outline;
pub(crate) mod plain;
#[cfg(feature = "serde")]
pub(crate) mod serde;
pub(crate) mod set;
pub(crate) mod spec;
pub(crate) mod table;
pub(crate) mod word_check;

pub(crate) use cache::FormCache;
pub(crate) use candidates::Candidates;
pub use condition::{Condition, Fields};
pub use form::{Arg, Form, Place, Punctuation};
pub use glue::{Declared, Member, Node, NodeMut};
pub use matched::Match;
pub(crate) use outline::Outline;
pub use set::Set;
pub use spec::Spec;
