//! What the walk remembers about the function that it is in.

use rustc_hash::FxHashSet;

use crate::resolve::{Signature, SymbolId, SymbolKind};

#[derive(Default)]
pub(super) struct Within<'m> {
    /// `None` outside a body.
    pub(super) function: Option<Signature<'m>>,
    /// The `.param` variables that calls have given results so far.
    pub(super) results: FxHashSet<SymbolId>,
    /// For the words of each modifier that is uniform in a function, its value.
    pub(super) uniform: Vec<(&'static [&'static str], &'static str)>,
}

impl Within<'_> {
    pub(super) fn is_kernel(&self) -> bool {
        self.function.is_some_and(|function| function.kind == SymbolKind::Kernel)
    }
}
