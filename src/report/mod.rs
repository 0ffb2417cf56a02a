//! What the command tells people and programs.

pub mod allow;
pub mod diagnostic;
pub mod options;
pub mod status;
