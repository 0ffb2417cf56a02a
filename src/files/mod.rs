//! Finding, reading and writing files.

pub mod batch;
pub mod encoding;
pub mod input;
pub mod open;
pub mod output;
pub mod parallel;
pub mod walk;
