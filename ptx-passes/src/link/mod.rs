//! Making one module of several.

mod debug;
mod error;
mod header;
mod layout;
mod names;
mod run;
mod symbols;

pub use error::LinkError;
pub use run::link;
