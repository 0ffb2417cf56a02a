//! What the walk remembers for the rules that tie distant directives together.

use rustc_hash::FxHashSet;

use crate::span::Span;
use crate::tree::{Alias, Name};

#[derive(Default)]
pub(super) struct Distant<'m> {
    pub(super) files: FxHashSet<u32>,
    pub(super) section_labels: FxHashSet<&'m str>,
    pub(super) has_sections: bool,
    /// The names after `function_name` that only a section can still define.
    pub(super) awaited_labels: Vec<&'m Name>,
    /// The option `debug` of the header.
    pub(super) debug: Option<Span>,
    pub(super) aliases: Vec<&'m Alias>,
}
