//! Why no form took an instruction. This runs only after every line has failed, and speaks of the nearest.

mod head;
mod meaning;
mod nearest;
mod operands;
mod phrases;
mod repair;
mod successor;

pub(crate) use head::{briefly, dot_in_name, head, removed};
pub(crate) use operands::{misplaced, operands};
pub(crate) use phrases::{phrase, rule};
pub(crate) use repair::Faulty;
pub(crate) use successor::successor;
