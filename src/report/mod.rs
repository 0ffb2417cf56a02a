//! What the command tells people and programs.

mod allow;
pub mod diagnostic;
pub mod options;
pub mod status;
