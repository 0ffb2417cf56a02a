//! The full check: all that ptxas's front end decides with the declarations and the header at hand.
//!
//! What it knows about an instruction comes from the instruction's declaration alone.

mod advice;
mod changed_meaning;
pub(crate) mod checker;
pub(crate) mod directives;
mod follow_on_errors;
pub(crate) mod instructions;
mod names;
pub(crate) mod needs;
mod parallel;
pub(crate) mod requirements;
mod run;

pub use needs::Feature;
pub use requirements::Requirements;
