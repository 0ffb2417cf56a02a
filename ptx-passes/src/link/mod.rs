//! Making one module of several.

mod debug;
mod error;
mod header;
mod indexing;
mod layout;
mod memory;
mod names;
mod pragmas;
mod run;
mod symbols;

pub use error::LinkError;
pub use run::link;
