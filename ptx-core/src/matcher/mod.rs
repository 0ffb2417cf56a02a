//! The one matcher: which form a head and its operands have.
//!
//! `head` puts the modifiers into the slots of a line, `form` turns that into the operands to expect,
//! and `fit` judges each of them. `candidates`, `met` and `cache` remember the answers.

mod candidates;
mod condition;
mod fit;
mod form;
mod form_cache;
pub(crate) mod head;
mod head_cache;
mod outline;
mod place;
mod spec;

pub(crate) use candidates::Candidates;
pub(crate) use fit::Misfit;
pub use form::Form;
pub(crate) use form_cache::FormCache;
pub(crate) use head_cache::HeadCache;
pub(crate) use outline::Outline;
pub use place::Place;
pub use spec::Spec;
