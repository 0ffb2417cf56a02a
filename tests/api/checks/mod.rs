//! The full check, names, targets and kernel facts.

pub mod full_check;
pub mod kernel_facts;
pub mod parallel;
mod resolution;
pub mod targets;
