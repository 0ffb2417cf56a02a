//! Byte offsets to lines and columns.

use super::message::Diagnostic;
use crate::span::Spanned;

/// A position in a text that only moves forwards, so that any number of diagnostics cost one pass.
pub(crate) struct Locator<'a> {
    source: &'a str,
    at: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        let at = source.len() - source.strip_prefix('\u{feff}').unwrap_or(source).len();
        Self { source, at, line: 1, column: 1 }
    }

    /// Sorts diagnostics, and gives each its position. None lies before those of an earlier call.
    pub(crate) fn locate(&mut self, diagnostics: &mut [Diagnostic]) {
        Diagnostic::sort(diagnostics);
        diagnostics.iter_mut().for_each(|diagnostic| self.place(diagnostic));
    }

    fn place(&mut self, diagnostic: &mut Diagnostic) {
        let start = diagnostic.span().range().start.max(self.at);
        let Some(passed) = self.source.get(self.at..start) else {
            return;
        };
        for character in passed.chars() {
            self.column += 1;
            if character == '\n' {
                (self.line, self.column) = (self.line + 1, 1);
            }
        }
        self.at = start;
        diagnostic.set_position(self.line, self.column);
    }
}

impl Diagnostic {
    /// Sorts diagnostics into source order and gives each its line and column in `source`, in one pass
    /// over the text. A tree does not hold its source, so the checker's diagnostics need this.
    pub fn locate(diagnostics: &mut [Self], source: &str) {
        Locator::new(source).locate(diagnostics);
    }

    pub(crate) fn located(mut self, source: &str) -> Self {
        Locator::new(source).place(&mut self);
        self
    }
}
