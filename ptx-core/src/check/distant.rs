//! What the walk remembers for the rules that tie distant directives together.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::resolve::{Signature, SymbolId};
use crate::text::Span;
use crate::tree::{Alias, Name, SourcePosition};

#[derive(Default)]
pub(super) struct Distant<'m> {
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
