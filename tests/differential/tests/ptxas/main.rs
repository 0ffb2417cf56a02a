//! Our verdicts against those of ptxas. The library of this package says how to run them.

mod judgement;
mod modules;
mod statements;
