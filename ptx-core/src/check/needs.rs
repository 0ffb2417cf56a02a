//! The needs of a module, noted instead of judged.

use rustc_hash::FxHashSet;

use crate::isa::gate::Gate;
use crate::text::{Span, Spanned};

/// The first use of an instruction, directive, type or special register that not every version and target has.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[non_exhaustive]
pub struct Feature {
    /// What is used, such as `wgmma.mma_async` or `%clusterid`.
    pub name: String,
    /// Where it is used.
    pub span: Span,
}

/// Each distinct need of a module, with its first use.
#[derive(Default)]
pub(crate) struct Needs {
    seen: FxHashSet<Gate>,
    pub(crate) first: Vec<(Gate, Feature)>,
}

impl Needs {
    pub(crate) fn note(&mut self, need: Gate, span: Span, name: impl FnOnce() -> String) {
        if self.seen.insert(need) {
            self.first.push((need, Feature { name: name(), span }));
        }
    }
}
