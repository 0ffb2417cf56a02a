//! Control flow, data flow and operations on whole modules of PTX, for any instruction set.
//!
//! | To | Start at |
//! |---|---|
//! | Get blocks, dominators, loops, liveness, definitions or uniformity | [`flow`] |
//! | Change the statements that an analysis has found | [`TreeEdits`] |
//! | Learn who calls whom | [`CallGraph`] |
//! | Take a module apart, or put modules together | [`extract`], [`strip_debug`], [`strip_unused`], [`link`] |
//! | Change the version or the target | [`retarget`] |
//! | Load a module's variables | [`data`] |
//! | Map instructions to source lines | [`lines`] |
//! | Give a kernel one more parameter | [`add_parameter`], [`add_parameter_to_text`] |
//!
//! Parse the module with `ptx-instructions`, whose manual also covers this crate.

#![deny(missing_docs)]

mod calls;
pub mod data;
mod debug;
mod declarations;
mod extract;
pub mod flow;
mod header;
pub mod lines;
mod link;
mod parameter;
mod strip;
mod tree_edits;

pub use calls::CallGraph;
pub use declarations::{HostVariables, Rewritten};
pub use extract::{extract, extract_reachable, extract_with};
pub use header::{IsaVersion, retarget};
pub use link::{LinkError, link};
pub use parameter::{add_parameter, add_parameter_to_text};
pub use strip::{strip_debug, strip_unused, strip_unused_with};
pub use tree_edits::{BodyEdits, TreeEdits};
