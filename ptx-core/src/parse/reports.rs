//! What a parser that goes on after errors has found so far.

use crate::diagnostic::Diagnostic;

/// The state of a parser that goes on after errors.
#[derive(Default)]
pub(super) struct Recovery {
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The errors so far, those that were drained included.
    pub(super) errors: usize,
    /// Set by an error after which nothing more can be read.
    pub(super) stopped: bool,
    /// Where the last unclosed block was found to end. The blocks around it end there too.
    pub(super) unclosed_at: Option<usize>,
    /// Whether the text has more `{` than `}`, once that was asked.
    pub(super) lacks_braces: Option<bool>,
}

impl Recovery {
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.diagnostics.drain(..)
    }
}
