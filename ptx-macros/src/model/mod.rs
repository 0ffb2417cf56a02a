//! What the notation means: the fields of the struct, and which of them each word and operand fills.

mod bound;
mod contradictions;
mod heads;
pub(crate) mod names;
mod sets;
pub(crate) mod usual_words;
mod validate;

pub(crate) use bound::{Kind, Model, Modifier, Slot, Written};
pub(crate) use sets::{Set, Source, check_variants};
