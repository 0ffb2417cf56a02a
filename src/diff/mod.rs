//! What differs between two modules, apart from layout, comments, debug information, the order of modifiers, the
//! names of registers and labels, nvcc's hash of the source's path, and any order of functions and variables that does not decide a size.
//!
//! ```
//! use ptx_instructions::parse;
//! use ptx_tools::diff::{Change, hunks};
//!
//! let kernel = |body| parse(&format!(".version 8.0 .target sm_80 .entry k() {{ .reg .b32 a, b; {body} }}"));
//! let old = kernel("mov.b32 a, 1; not.b32 b, a;")?;
//! assert!(hunks(&old, &kernel("mov.b32 b, 1; not.b32 a, b;")?).is_empty());
//!
//! let found = hunks(&old, &kernel("mov.b32 b, 1; not.b32 a, a;")?);
//! assert_eq!(found[0].lines.iter().filter(|line| line.change != Change::Kept).count(), 2);
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```

pub(crate) mod command;
mod compare;
mod listing;
mod pairing;
mod patch;
mod sequence;
mod stat;
mod unit_names;

pub use compare::{Change, Hunk, Line, hunks};
pub(crate) use patch::patch;
