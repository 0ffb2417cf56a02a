//! Finding the holes in the text of a template.

use std::ops::Range;

use ptx_instructions::template::Hole;
use ptx_instructions::text::Lexer;
use ptx_instructions::{Diagnostic, Span};

/// A place where a variable goes.
pub struct Splice<'t> {
    pub hole: Hole,
    /// Its bytes, with the `.` or `@` that the value prints itself.
    pub place: Range<usize>,
    pub variable: &'t str,
    /// For a list, what stands between its elements.
    pub separator: Option<&'static str>,
}

/// The holes in order. There are none in comments and strings, and a line marker such as `# 1 "a.cu"` is none.
pub fn splices(text: &str) -> Result<Vec<Splice<'_>>, Diagnostic> {
    let (mut found, mut lexer) = (Vec::new(), Lexer::new(text));
    while lexer.offset() < text.len() {
        let at = lexer.offset();
        if let Some(splice) = splice(text, at)? {
            lexer.advance(splice.place.end - at);
            found.push(splice);
        } else if text[at..].starts_with('#') {
            // A line marker may have holes too.
            lexer.advance(1);
        } else {
            lexer.next();
        }
    }
    Ok(found)
}

fn splice(text: &str, at: usize) -> Result<Option<Splice<'_>>, Diagnostic> {
    if text[at..].starts_with("#(") {
        let error = || {
            Diagnostic::new(
                Span::new(at..at + 2),
                "a list is written `#(#x),*`, `#(#x)*` or `#(.#x)*`",
            )
        };
        return list(text, at).map(Some).ok_or_else(error);
    }
    Ok(variable(&text[at..]).map(|(variable, rest)| {
        let (hole, start) = match text[..at].chars().next_back() {
            Some('.') => (Hole::Modifier, at - 1),
            Some('@') => (Hole::Guard, at - 1),
            _ => (Hole::Any, at),
        };
        Splice { hole, place: start..text.len() - rest.len(), variable, separator: None }
    }))
}

fn list(text: &str, at: usize) -> Option<Splice<'_>> {
    let inner = &text[at + "#(".len()..];
    let (variable, rest) = variable(inner.strip_prefix('.').unwrap_or(inner))?;
    let (hole, separator, rest) = match (inner.starts_with('.'), rest.strip_prefix(")*")) {
        (true, rest) => (Hole::Modifiers, "", rest?),
        (false, Some(rest)) => (Hole::Statements, "", rest),
        (false, None) => (Hole::List, ", ", rest.strip_prefix("),*")?),
    };
    Some(Splice { hole, place: at..text.len() - rest.len(), variable, separator: Some(separator) })
}

/// The identifier after a leading `#`, and the text after that.
fn variable(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('#')?;
    let length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    text.starts_with(|c: char| c.is_alphabetic() || c == '_').then(|| text.split_at(length))
}
