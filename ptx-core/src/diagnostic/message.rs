//! One error or warning.

use std::fmt;

use super::code::Code;
use super::wording::{clipped, nearest};
use crate::span::{Span, Spanned};

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// Whether a diagnostic makes the module invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The PTX is wrong.
    Error,
    /// The PTX was read, but something about it deserves a look.
    Warning,
}

/// An error or a warning about some PTX.
///
/// `Display` gives `line:column: message`, followed by the help if there is one.
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

/// A change to the text that certainly repairs a fault.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes to take out. For an insertion there are none.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

#[derive(Clone)]
struct Details {
    severity: Severity,
    code: Code,
    span: Span,
    message: String,
    help: Option<String>,
    fix: Option<Fix>,
    position: Option<(usize, usize)>,
}

impl Diagnostic {
    /// An error with the code `syntax`, for a parser or a pass of your own.
    ///
    /// ```
    /// use ptx_core::{Diagnostic, Span};
    ///
    /// let error = Diagnostic::new(Span::new(4..6), "a tile has 4 rows").with_help("write 3");
    /// assert_eq!(error.to_string(), "a tile has 4 rows (write 3)");
    /// ```
    #[cold]
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self::error(Code::Syntax, span, message)
    }

    /// The same with this [code](Self::code).
    #[must_use]
    pub fn with_code(mut self, code: &'static str) -> Self {
        self.0.code = Code::Other(code);
        self
    }

    /// The same with this severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    #[cold]
    pub(crate) fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            span,
            message: message.into(),
            help: None,
            fix: None,
            position: None,
        }))
    }

    #[cold]
    pub(crate) fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::error(code, span, message).with_severity(Severity::Warning)
    }

    /// The same with advice on what to write instead.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// The same with a [repair](Self::fix).
    #[must_use]
    pub fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    pub(crate) fn withdraw_fix(&mut self) {
        self.0.fix = None;
    }

    /// With help that names the candidate that `word` is a misspelling of, if there is one.
    pub(crate) fn suggesting(self, word: &str, candidates: &mut dyn Iterator<Item = &str>) -> Self {
        match nearest(word, candidates) {
            Some(meant) => self.with_help(format!("did you mean {meant}?")),
            None => self,
        }
    }

    /// The same fault at another place, for one that was found in printed text.
    pub(crate) fn moved_to(mut self, span: Span) -> Self {
        (self.0.span, self.0.position, self.0.fix) = (span, None, None);
        self
    }

    /// The same fault with the text that has it, for a node that has no source.
    pub(crate) fn quoting(mut self, text: &str) -> Self {
        if !text.is_empty() {
            self.0.message = format!("in `{}`: {}", clipped(text), self.0.message);
        }
        self
    }

    pub(super) fn set_position(&mut self, line: usize, column: usize) {
        self.0.position = Some((line, column));
    }

    /// Into source order.
    pub(crate) fn sort(diagnostics: &mut [Self]) {
        crate::order::sort_by(diagnostics, |diagnostic| (diagnostic.0.span.range().start, 0));
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        self.0.code == code
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// A name for the kind of fault that stays the same in every release, such as `unknown-modifier`.
    pub fn code(&self) -> &'static str {
        self.0.code.name()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to write instead, or the nearest syntax line.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The repair, where there is no doubt about it.
    pub fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    /// The line, from 1. Known for the parser's diagnostics, and for others after [`Diagnostic::locate`].
    pub fn line(&self) -> Option<usize> {
        self.0.position.map(|(line, _)| line)
    }

    /// The column in characters, from 1. Known when the line is.
    pub fn column(&self) -> Option<usize> {
        self.0.position.map(|(_, column)| column)
    }
}

impl Spanned for Diagnostic {
    fn span(&self) -> Span {
        self.0.span
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.0.position {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(self.message())?;
        match self.help() {
            Some(help) => write!(f, " ({help})"),
            None => Ok(()),
        }
    }
}

/// One line, since this is what `main` and `unwrap` show.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}[{}]: {self}", self.severity(), self.code())
    }
}

impl std::error::Error for Diagnostic {}
