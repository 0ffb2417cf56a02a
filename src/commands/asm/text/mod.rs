//! What the readers of the three languages share: tokens, literals and a bound on their work.

pub mod budget;
pub mod groups;
pub mod integer;
pub mod literal;
pub mod token;
