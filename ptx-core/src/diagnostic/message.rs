//! One error or warning.

use std::fmt;

use super::code::Code;
use super::wording::{clipped, nearest, one_of};
use crate::text::{LineIndex, Span, Spanned};

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// Whether a diagnostic makes the module invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The PTX is wrong.
    Error,
    /// The PTX was read, but something about it deserves a look.
    Warning,
    /// A [related](Diagnostic::related) place of another diagnostic.
    Note,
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
    /// What would have been right, if the message is no plain mismatch.
    wanted: Option<String>,
    /// What was expected, and what was found.
    mismatch: Option<(String, String)>,
    /// The text of the span, if the message ends in that.
    quote: Option<String>,
    offer: Option<Offer>,
    suggestion: Option<String>,
    related: Vec<Diagnostic>,
    position: Option<(usize, usize)>,
}

/// The heads that the help offers in the place of a faulty one.
#[derive(Clone)]
struct Offer {
    span: Span,
    heads: Vec<String>,
    /// The help if none of them works.
    otherwise: Option<String>,
}

impl Diagnostic {
    /// An error with the code `syntax`, for a parser or a pass of your own.
    ///
    /// ```
    /// use ptx_instructions::{Diagnostic, Span};
    ///
    /// let error = Diagnostic::new(Span::new(4..6), "a tile has 4 rows").with_help("write 3");
    /// assert_eq!(error.to_string(), "a tile has 4 rows (write 3)");
    /// ```
    #[cold]
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self::error(Code::Syntax, span, message)
    }

    /// The same with this severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// An error of this kind, which may be a name of your own.
    #[cold]
    pub fn error(code: impl Into<Code>, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code: code.into(),
            span,
            message: message.into(),
            help: None,
            fix: None,
            wanted: None,
            mismatch: None,
            quote: None,
            offer: None,
            suggestion: None,
            related: Vec::new(),
            position: None,
        }))
    }

    /// A warning of this kind.
    #[cold]
    pub fn warning(code: impl Into<Code>, span: Span, message: impl Into<String>) -> Self {
        Self::error(code, span, message).with_severity(Severity::Warning)
    }

    pub(crate) fn mismatch(code: Code, span: Span, expected: &str, found: &str) -> Self {
        let mut error = Self::error(code, span, format!("expected {expected}, found {found}"));
        error.0.mismatch = Some((expected.to_owned(), found.to_owned()));
        error
    }

    /// One error for two alternatives that failed at the same token.
    pub(crate) fn or(self, later: Self) -> Self {
        match self.0.mismatch.as_ref().zip(later.0.mismatch.as_ref()) {
            Some(((first, _), (second, _))) if first.contains(second) => self,
            Some(((first, _), (second, found))) if !second.contains(first) => {
                Self::mismatch(Code::Syntax, later.span(), &format!("{first} or {second}"), found)
            }
            _ => later,
        }
    }

    /// The same with another place that has a part in the fault. A place that was built in code is left out.
    #[must_use]
    pub fn with_related(mut self, span: Span, message: impl Into<String>) -> Self {
        if !span.is_empty() {
            let note = Self::error(self.0.code, span, message).with_severity(Severity::Note);
            self.0.related.push(note);
        }
        self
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

    /// The same with these heads as its help, if there are any. They are for the head at this span.
    pub(crate) fn with_heads(mut self, span: Span, heads: Vec<String>) -> Self {
        self.0.offer = Some(Offer { span, heads, otherwise: self.0.help.take() });
        self.retain_heads(&mut |_| true);
        self
    }

    pub(crate) fn heads(&self) -> Option<(Span, &[String])> {
        self.0.offer.as_ref().map(|offer| (offer.span, &offer.heads[..]))
    }

    /// Asks about each of the heads in turn, and takes the others out of the help.
    pub(crate) fn retain_heads(&mut self, works: &mut dyn FnMut(&str) -> bool) {
        let Some(mut offer) = self.0.offer.take() else { return };
        offer.heads.retain(|head| works(head));
        if offer.heads.is_empty() {
            self.0.help = offer.otherwise;
        } else {
            self.0.help = Some(format!("write {}", one_of(&offer.heads)));
            self.0.offer = Some(offer);
        }
    }

    /// Notes how the message spells the text of its span, in case it ends in that.
    pub(crate) fn with_quote(mut self, quote: &str) -> Self {
        self.0.quote = Some(quote.to_owned());
        self
    }

    /// Puts other text in the place of that quote.
    pub(crate) fn requote(&mut self, text: &str) {
        let Some(quote) = self.0.quote.take() else { return };
        let found = self.0.mismatch.as_mut().map(|(_, found)| found);
        for phrase in [Some(&mut self.0.message), found].into_iter().flatten() {
            if let Some(before) = phrase.trim_end_matches('`').strip_suffix(&quote) {
                phrase.replace_range(before.len()..before.len() + quote.len(), text);
            }
        }
    }

    /// Puts `new` for `old` in the message and the help.
    pub(crate) fn respell(&mut self, old: &str, new: &str) {
        for text in [Some(&mut self.0.message), self.0.help.as_mut()].into_iter().flatten() {
            *text = text.replace(old, new);
        }
    }

    /// The same with a [suggestion](Self::suggestion), if `word` is a misspelling of one of the candidates.
    #[must_use]
    #[doc(hidden)]
    pub fn suggesting(mut self, word: &str, candidates: &mut dyn Iterator<Item = &str>) -> Self {
        if let Some(meant) = nearest(word, candidates) {
            (self.0.help, self.0.suggestion) =
                (Some(format!("did you mean {meant}?")), Some(meant.to_owned()));
        }
        self
    }

    /// The same with the suggestion in its message, which leaves the help free.
    pub(crate) fn meaning(mut self, meant: Option<&str>) -> Self {
        if let Some(meant) = meant {
            self.0.message += &format!("; did you mean {meant}?");
            self.0.suggestion = Some(meant.to_owned());
        }
        self
    }

    /// The same fault at another place, as for one that was found in printed text. It loses its fix and its
    /// related places.
    #[must_use]
    pub fn moved_to(mut self, span: Span) -> Self {
        (self.0.span, self.0.position, self.0.fix, self.0.offer) = (span, None, None, None);
        self.0.related.clear();
        self
    }

    /// The same fault in the text that the checked one was made from.
    pub(crate) fn translated(
        mut self,
        place: &dyn Fn(Span) -> Span,
        words: &dyn Fn(&str) -> String,
    ) -> Self {
        self.0.offer = None;
        let Details { span, message, help, fix, mismatch, suggestion, related, position, .. } =
            &mut *self.0;
        (*span, *fix, *position) = (place(*span), None, None);
        let found = mismatch.as_mut().map(|(_, found)| found);
        for text in [Some(message), help.as_mut(), suggestion.as_mut(), found].into_iter().flatten()
        {
            *text = words(text);
        }
        *related = related.drain(..).map(|note| note.translated(place, words)).collect();
        self
    }

    /// The same fault with the text that has it, for a node that has no source.
    pub(crate) fn quoting(mut self, text: &str) -> Self {
        if !text.is_empty() {
            self.0.message = format!("in `{}`: {}", clipped(text), self.0.message);
        }
        self
    }

    /// Sorts diagnostics into source order and gives each its line and column in `source`. A tree does not hold its
    /// source, so the checker's diagnostics need this.
    pub fn locate(diagnostics: &mut [Self], source: &str) {
        if !diagnostics.is_empty() {
            Self::locate_in(diagnostics, &LineIndex::new(source));
        }
        // A node that was built in code stands nowhere in the text.
        for built in diagnostics.iter_mut().filter(|each| each.span() == Span::default()) {
            built.0.position = None;
        }
    }

    pub(crate) fn locate_in(diagnostics: &mut [Self], lines: &LineIndex) {
        Self::sort(diagnostics);
        for Self(details) in diagnostics {
            let start = details.span.range().start;
            details.position = Some((lines.line(start), lines.column(start)));
            Self::locate_in(&mut details.related, lines);
        }
    }

    pub(crate) fn located(mut self, source: &str) -> Self {
        Self::locate_in(std::slice::from_mut(&mut self), &LineIndex::new(source));
        self
    }

    /// Into source order.
    pub(crate) fn sort(diagnostics: &mut [Self]) {
        crate::order::sort_by(diagnostics, |diagnostic| (diagnostic.0.span.range().start, 0));
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// The kind of fault.
    pub fn kind(&self) -> Code {
        self.0.code
    }

    /// The name of that kind, which stays the same in every release, such as `unknown-modifier`.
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

    /// For a token that cannot stand where it does, what could: "`,` or `;`".
    pub fn expected(&self) -> Option<&str> {
        self.0.mismatch.as_ref().map(|(expected, _)| expected.as_str()).or(self.0.wanted.as_deref())
    }

    /// The same with what would have been right, where the message has other words around that.
    pub(crate) fn expecting(mut self, wanted: impl Into<String>) -> Self {
        self.0.wanted = Some(wanted.into());
        self
    }

    /// For a misspelt word, the one that was probably meant.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    /// Other places that have a part in the fault, such as the first of two declarations.
    pub fn related(&self) -> &[Self] {
        &self.0.related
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
