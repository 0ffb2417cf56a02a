//! Writing to a path, whatever it leads to.

mod destination;
mod file;
mod identity;
mod in_place;
mod place;

pub use destination::{Destination, unwritten};
pub use file::{create, replace};
pub use in_place::between_writes;
pub use place::is_stream;
