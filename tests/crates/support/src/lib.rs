//! What the tests of every crate share. `.ci/run` sets the variables that say where ptxas and the corpus are.

mod corpus;
mod cubin;
mod parallel;
mod ptxas;
mod sampling;
mod statements;

pub use corpus::{Sample, corpus, required};
pub use cubin::{machine_code, sections, variables};
pub use parallel::in_parallel;
pub use ptxas::{Assembly, assemble, nvlink, ptxas};
pub use sampling::{draw, one_in, sampled, seed};
pub use statements::{Row, rows};
