//! Why modules do not link.

use std::fmt;

use ptx_core::{Code, Diagnostic, Severity, Span};

/// Why modules do not link. Each diagnostic comes with the position of its module among the inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkError {
    /// The fault.
    pub error: (usize, Diagnostic),
    /// What it conflicts with, in an earlier or a later module.
    pub other: Option<(usize, Diagnostic)>,
}

/// The position of a module, and a span in it.
pub(super) type Location = (usize, Span);

impl LinkError {
    pub(super) fn within(input: usize, error: Diagnostic) -> Self {
        Self { error: (input, error), other: None }
    }

    pub(super) fn at((input, span): Location, message: impl Into<String>) -> Self {
        Self::within(input, Diagnostic::error(Code::Link, span, message))
    }

    /// A fault of all modules together.
    pub(super) fn general(message: impl Into<String>) -> Self {
        Self::at((0, Span::default()), message)
    }

    /// The same with the place that it conflicts with.
    pub(super) fn noting(self, (input, span): Location, note: impl Into<String>) -> Self {
        let note = Diagnostic::error(Code::Link, span, note).with_severity(Severity::Note);
        Self { other: Some((input, note)), ..self }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "module {}: {}", self.error.0, self.error.1)?;
        self.other.iter().try_for_each(|(input, other)| write!(f, "; module {input}: {other}"))
    }
}

impl std::error::Error for LinkError {}
