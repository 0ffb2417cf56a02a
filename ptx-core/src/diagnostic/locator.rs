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
        for diagnostic in diagnostics {
            let start = diagnostic.0.span.range().start.max(self.at);
            let Some(passed) = self.source.get(self.at..start) else {
                continue;
            };
            match passed.rsplit_once('\n') {
                Some((above, last)) => {
                    self.line += 1 + above.matches('\n').count();
                    self.column = 1 + last.chars().count();
                }
                None => self.column += passed.chars().count(),
            }
            self.at = start;
            diagnostic.0.position = Some((self.line, self.column));
        }
    }
}
