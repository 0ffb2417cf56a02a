//! What the walk of a check remembers.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::resolve::{Signature, SymbolId, SymbolKind};
use crate::text::Span;
use crate::tree::{Alias, Name, SourcePosition};

/// For the rules that tie distant directives together.
#[derive(Default)]
pub(crate) struct ModuleState<'m> {
    pub(super) files: FxHashSet<u32>,
    pub(super) section_labels: FxHashSet<&'m str>,
    pub(super) has_sections: bool,
    pub(super) has_dwarf_lines: bool,
    /// The labels after `function_name`, which a later section may define.
    pub(super) awaited_labels: Vec<&'m Name>,
    /// The option `debug` of a `.target`.
    pub(super) debug: Option<Span>,
    /// Those of every `.loc` so far.
    pub(super) positions: FxHashSet<SourcePosition>,
    pub(super) has_metadata: bool,
    /// For the first label of a range such as `L<8>`, how many are known to be there.
    pub(super) label_runs: FxHashMap<SymbolId, u32>,
    /// For a list or a table of functions, those that a call is compared with.
    pub(super) callees: RefCell<FxHashMap<SymbolId, Callees<'m>>>,
    pub(super) aliases: Vec<&'m Alias>,
}

/// One function of each signature, or what is wrong with the table.
pub(super) type Callees<'m> = Result<Vec<Signature<'m>>, String>;

/// About the function that it is in.
#[derive(Default)]
pub(crate) struct FunctionState<'m> {
    /// `None` outside a body.
    pub(super) function: Option<Signature<'m>>,
    /// The `.param` variables that calls have given results so far.
    pub(super) results: FxHashSet<SymbolId>,
    /// For the words of each modifier that is uniform in a function, its value.
    pub(super) uniform: Vec<(&'static [&'static str], &'static str)>,
}

impl FunctionState<'_> {
    pub(super) fn is_kernel(&self) -> bool {
        self.function.is_some_and(|function| function.kind == SymbolKind::Kernel)
    }
}
