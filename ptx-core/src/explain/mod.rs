//! Why no form took an instruction. This runs only after every line has failed, and speaks of the nearest.

mod head;
mod operands;
mod rule;

pub(crate) use head::head;
pub(crate) use operands::operands;
pub(crate) use rule::{phrase, rule};

use crate::Version;
use crate::declaration::Form;
use crate::declaration::head::HeadWords;
use crate::declaration::set::Index;
use crate::declaration::table::{Declaration, Line, Range};
use crate::diagnostic::{Code, clipped, one_of};
use crate::{Diagnostic, Span};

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

fn syntax_help(line: &Line) -> String {
    format!("nearest syntax: {}", line.text)
}

/// `a scope: .cta or .cluster`, or just the words where the field's name says nothing to a reader.
fn choices(declaration: &Declaration, field: Option<u8>, words: &[&str]) -> String {
    let noun = match field.map(|field| declaration.modifiers[usize::from(field)].name) {
        _ if words.len() == 1 => "",
        Some("scope") => "a scope: ",
        Some("sem") => "an ordering: ",
        Some("rnd") => "a rounding mode: ",
        Some("space") => "a state space: ",
        Some("shape") => "a shape: ",
        Some("cmp") => "a comparison: ",
        Some(name) if name == "ty" || name.ends_with("type") => "a type: ",
        _ => "",
    };
    format!("{noun}{}", one_of(words))
}

fn ranges(ranges: &[Range]) -> String {
    one_of(ranges.iter().map(|&Range(first, last, step)| match step {
        _ if first == last => first.to_string(),
        1 => format!("{first} to {last}"),
        _ => format!("{first} to {last} in steps of {step}"),
    }))
}
