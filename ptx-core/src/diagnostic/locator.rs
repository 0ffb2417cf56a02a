//! Byte offsets to lines and columns.

use super::Diagnostic;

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

    pub(super) fn place(&mut self, diagnostic: &mut Diagnostic) {
        let start = diagnostic.0.span.range().start.max(self.at);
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
        diagnostic.0.position = Some((self.line, self.column));
    }
}
