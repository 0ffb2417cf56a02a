//! What a parser that goes on after errors has found so far.

use crate::diagnostic::Diagnostic;

/// The state of a parser that goes on after errors.
#[derive(Default)]
pub(crate) struct Recovery {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The errors so far, those that were drained included.
    pub(crate) errors: usize,
    /// Set by an error after which nothing more can be read.
    pub(crate) stopped: bool,
    /// Where the last unclosed block was found to end. The blocks around it end there too.
    pub(crate) unclosed_at: Option<usize>,
    /// Whether the text has more `{` than `}`, once that was asked.
    pub(crate) lacks_braces: Option<bool>,
}

impl Recovery {
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.diagnostics.drain(..)
    }
}
