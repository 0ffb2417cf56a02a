//! Name resolution, by the scope rules of ptxas.

mod declare;
mod occurrences;
mod references;
mod resolution;
mod scope;
mod symbol;

pub use occurrences::{Occurrence, Usage};
pub use references::{Reference, References};
pub use resolution::Resolution;
pub use scope::Names;
pub(crate) use scope::{Redeclaration, Tables};
pub(crate) use symbol::{Direction, Entry, Signature, Source, SymbolId};
pub use symbol::{Symbol, SymbolKind};
