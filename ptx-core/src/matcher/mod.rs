//! The one matcher: which form a head and its operands have.
//!
//! `head` puts the modifiers into the slots of a line, `form` turns that into the operands to expect,
//! and `fit` judges each of them. `candidates`, `met` and `cache` remember the answers.

mod cache;
mod candidates;
mod completion;
mod condition;
mod fit;
mod form;
pub(crate) mod head;
mod met;
mod outline;
mod place;
mod spec;

pub(crate) use cache::FormCache;
pub(crate) use candidates::Candidates;
pub(crate) use completion::{Written, completions};
pub(crate) use fit::Misfit;
pub use form::Form;
pub(crate) use met::MetHeads;
pub(crate) use outline::Outline;
pub use place::Place;
pub use spec::Spec;
