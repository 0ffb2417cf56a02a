//! Name resolution, by the scope rules of ptxas.

mod declare;
mod definitions;
mod frame;
mod occurrences;
mod references;
mod resolution;
mod scope;
mod symbol;

pub use frame::Frame;
pub use occurrences::{Occurrence, Usage};
pub use references::{Reference, References};
pub(crate) use resolution::Found;
pub use resolution::Resolution;
pub use scope::Names;
pub(crate) use scope::{Redeclaration, Tables};
pub(crate) use symbol::{Direction, Entry, Signature, Source, SymbolId};
pub use symbol::{Symbol, SymbolKind};
