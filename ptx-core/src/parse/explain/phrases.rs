//! Phrases that the explanations share.

use crate::declaration::table::{Declaration, Line, Range};
use crate::diagnostic::one_of;

/// The help that shows a line, with this head in the place of its sets.
pub(super) fn syntax_help(head: &str, line: &Line) -> String {
    let blank = if line.operands.is_empty() { "" } else { " " };
    format!("nearest syntax: {head}{blank}{};", line.operands)
}

/// `a scope: .cta or .cluster`, or just the words where the field's name says nothing to a reader.
pub(super) fn choices(declaration: &Declaration, field: Option<u8>, words: &[&str]) -> String {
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

pub(super) fn ranges(ranges: &[Range]) -> String {
    one_of(ranges.iter().map(|&Range(first, last, step)| match step {
        _ if first == last => first.to_string(),
        1 => format!("{first} to {last}"),
        _ => format!("{first} to {last} in steps of {step}"),
    }))
}
