//! Finding, reading and writing files.

pub mod batch;
pub mod encoding;
pub mod input;
pub mod output;
pub mod walk;
