//! The refusals that need no search for the nearest line.

use super::phrases::syntax_help;
use crate::declaration::set::Index;
use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::isa::Version;
use crate::matcher::Form;
use crate::matcher::head::HeadWords;
use crate::span::Span;

/// Says only that no form fits, which costs no search for the nearest.
#[cold]
pub(crate) fn briefly(index: &Index, head: &HeadWords<'_>, span: Span) -> Diagnostic {
    let opcode = clipped(head.words[0]);
    match index.lines(head.words[0]).next() {
        None => {
            Diagnostic::error(Code::UnknownOpcode, span, format!("unknown instruction {opcode}"))
        }
        Some(_) => {
            let message = format!("no form of {opcode} has these modifiers and operands");
            Diagnostic::error(Code::IllegalCombination, span, message)
        }
    }
}

/// The error for a form that only versions before this one have.
#[cold]
pub(crate) fn removed(form: &Form, version: Version, span: Span) -> Diagnostic {
    let (head, until) = (form.head(), form.until.unwrap_or(version));
    let message =
        format!("{head} was removed in PTX ISA {until}; this module has .version {version}");
    let lines = (0..).zip(form.declaration.lines);
    let mut current = lines.filter(|(line, _)| {
        !form.declaration.gates.iter().any(|gate| gate.removed && gate.line == Some(*line))
    });
    let nearest = current.next().map_or(form.syntax(), |(_, line)| line);
    Diagnostic::error(Code::Removed, span, message).with_help(syntax_help(nearest))
}
