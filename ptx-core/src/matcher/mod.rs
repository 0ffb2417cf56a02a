//! The one matcher: which form a head and its operands have.
//!
//! `head` puts the modifiers into the slots of a line, `form` turns that into the operands to expect,
//! and `place` judges each of them. `candidates` and `form_cache` remember the answers.

mod candidates;
mod condition;
mod form;
mod form_cache;
pub(crate) mod head;
mod outline;
mod place;
mod spec;

pub(crate) use candidates::{Candidates, HeadCache};
pub use form::Form;
pub(crate) use form_cache::FormCache;
pub(crate) use outline::Outline;
pub(crate) use place::Misfit;
pub use place::Place;
pub use spec::Spec;
