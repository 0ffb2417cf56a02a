//! What the parser does about text that is wrong.

pub(crate) mod other_formats;
pub(crate) mod reports;
pub(crate) mod skip;
