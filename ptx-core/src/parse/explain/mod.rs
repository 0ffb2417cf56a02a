//! Why no form took an instruction. This runs only after every line has failed, and speaks of the nearest.

mod brief;
mod head;
mod operands;
mod phrases;
mod repair;
mod rule;

pub(crate) use brief::{briefly, dot_in_name, removed};
pub(crate) use head::head;
pub(crate) use operands::{misplaced, operands};
pub(crate) use repair::Faulty;
pub(crate) use rule::{phrase, rule};
