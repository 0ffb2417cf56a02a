//! Writing to a path, whatever it leads to.

mod file;
mod identity;
mod in_place;
mod place;

pub use file::{Destination, create, replace, save, unwritten};
pub use in_place::between_writes;
pub use place::is_stream;
