//! Making one module of several.

mod debug;
mod header;
mod indexing;
mod layout;
mod memory;
mod names;
mod pragmas;
mod run;
mod symbols;

pub use run::{LinkError, link};
