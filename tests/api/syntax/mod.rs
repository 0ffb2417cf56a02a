//! Reading, printing and storing PTX, and the errors of that.

pub mod byte_reader;
pub mod constants;
pub mod diagnostics;
pub mod json;
pub mod limits;
pub mod module_tree;
pub mod module_verdicts;
pub mod properties;
pub mod recovery;
pub mod suggestions;
pub mod text;
pub mod traits;
