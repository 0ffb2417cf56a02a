//! A diagnostic as a compile error. Stable Rust cannot point inside a string, so the message quotes the line.

use proc_macro2::Span;
use ptx_instructions::{Diagnostic, Spanned};

/// How many characters are shown on each side of the place.
const AROUND: usize = 80;

/// How many errors of one text are shown.
const SHOWN: usize = 20;

/// One compile error at `span` for each error in `text`. Where the text is a file, each names its place in that.
pub fn refuse(
    mut faults: Vec<Diagnostic>,
    text: &str,
    file: Option<&str>,
    span: Span,
) -> syn::Result<()> {
    faults.retain(Diagnostic::is_error);
    Diagnostic::locate(&mut faults, text);
    let errors =
        faults.iter().take(SHOWN).map(|fault| syn::Error::new(span, shown(fault, text, file)));
    let all = errors.reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.map_or(Ok(()), Err)
}

/// The message for a fault that has been located.
pub fn shown(fault: &Diagnostic, text: &str, file: Option<&str>) -> String {
    let (line, column) = (fault.line().unwrap_or(1), fault.column().unwrap_or(1));
    let place = file.map_or(String::new(), |file| format!("{file}:{line}:{column}: "));
    let help = fault.help().map_or(String::new(), |help| format!("\nhelp: {help}"));
    format!("{place}{}{}{help}", fault.message(), marked(text, fault))
}

/// The line of the fault, and a mark under its place. A fault of the whole text has neither.
fn marked(text: &str, fault: &Diagnostic) -> String {
    let place = fault.span().range();
    let Some((before, after)) = text.split_at_checked(place.start).filter(|_| place.end > 0) else {
        return String::new();
    };
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let before =
        String::from_iter(before.chars().skip(before.chars().count().saturating_sub(AROUND)));
    let after = String::from_iter(after.lines().next().unwrap_or_default().chars().take(AROUND));
    let width = after.char_indices().take_while(|(at, _)| *at < place.len()).count().max(1);
    let line = format!("{before}{after}").replace('\t', " ");
    format!(
        "\n  {}\n  {}{}",
        line.trim_end(),
        " ".repeat(before.chars().count()),
        "^".repeat(width)
    )
}
