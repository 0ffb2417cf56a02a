//! Name resolution, by the scope rules of ptxas.

mod declare;
mod occurrences;
mod resolution;
mod scope;
mod symbol;
mod walk;

pub(crate) use occurrences::{all_node_names, initializer_names};
pub use resolution::Resolution;
pub use scope::Names;
pub(crate) use scope::{Redeclaration, Tables};
pub(crate) use symbol::{Direction, Entry, Signature, Source, SymbolId};
pub use symbol::{Symbol, SymbolKind};
