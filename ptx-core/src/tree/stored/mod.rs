//! The format in which trees are stored, where it is not just that of their types.

mod storage;
mod versioned;

pub(super) use storage::Storage;
pub use versioned::{Migration, Versioned, read_migrating};
