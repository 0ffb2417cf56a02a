//! Rules, choices and ranges in words, for the explanations to share.

use crate::declaration::table::{
    Condition, Declaration, Fields, Line, Quality, Range, Rule, Slot, Test,
};
use crate::diagnostic::{Diagnostic, one_of};

/// A line, with this head in the place of its sets.
pub(super) fn syntax(head: &str, line: &Line) -> String {
    let blank = if line.operands.is_empty() { "" } else { " " };
    format!("{head}{blank}{};", line.operands)
}

/// The error with this syntax as its help, unless it has some.
pub(super) fn with_syntax(error: Diagnostic, syntax: Option<String>) -> Diagnostic {
    match syntax.filter(|_| error.help().is_none()) {
        Some(syntax) => error.with_help(format!("nearest syntax: {syntax}")),
        None => error,
    }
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

/// What is wrong with an instruction of this name that breaks the rule.
pub(crate) fn rule(name: &str, rule: &Rule, fields: &Fields<'_>) -> String {
    let say = |condition: &Condition| match condition {
        Condition::True => name.to_owned(),
        _ => phrase(condition, fields),
    };
    match &rule.test {
        Test::Always(Condition::Not(a)) => format!("{name} cannot have {}", say(a)),
        Test::Always(a) => format!("{name} needs {}", say(a)),
        Test::Excludes(a, b) => format!("{} cannot be combined with {}", say(a), say(b)),
        Test::Needs(a, Condition::Not(b)) => {
            format!("{} cannot be combined with {}", say(a), say(b))
        }
        Test::Iff(a, b) if fields.holds(b) == Some(true) => format!("{} needs {}", say(b), say(a)),
        Test::Needs(a, b) | Test::Iff(a, b) => format!("{} needs {}", say(a), say(b)),
        Test::Uniform(_) => String::new(),
        Test::Call(function) => function(fields).err().unwrap_or_default(),
    }
}

/// A condition that holds is named by what makes it hold, and one that fails by what would.
pub(crate) fn phrase(condition: &Condition, fields: &Fields<'_>) -> String {
    let declaration = fields.declaration;
    let holds = fields.holds(condition);
    let label = |field: u8| declaration.operands[usize::from(field)].label;
    let modifier = |field: u8, words: &[&str]| match fields.word(field) {
        Some(word) if holds == Some(true) => word.to_owned(),
        _ => choices(declaration, Some(field), words),
    };
    let join = |parts: &[Condition], separator: &str| {
        let relevant = parts.iter().filter(|part| fields.holds(part) == holds);
        relevant.map(|part| phrase(part, fields)).collect::<Vec<_>>().join(separator)
    };
    match *condition {
        Condition::True => "this instruction".to_owned(),
        Condition::Has(field) => modifier(field, &used_words(fields, field)),
        Condition::In(field, words) => modifier(field, words),
        Condition::Same(a, b) => {
            let name = |field: u8| declaration.modifiers[usize::from(field)].name;
            format!("the same {} and {}", name(a), name(b))
        }
        Condition::Operand(field) => format!("the operand `{}`", label(field)),
        Condition::Within(field, values) => format!("`{}` as {}", label(field), ranges(values)),
        Condition::Is(field, quality) => {
            let what = match quality {
                Quality::Constant => "a constant",
                Quality::Vector => "a vector",
                Quality::Sink => "the sink _",
                Quality::Negated => "a negation",
                Quality::Selected => "a selector",
                Quality::Unified => ".unified",
                Quality::Register => "a register",
                Quality::Variable => "a variable",
                Quality::VectorRegister => "a vector register",
                Quality::Function => "a function",
                Quality::Kernel => "a kernel",
                Quality::Type(word) => word,
            };
            format!("{what} for `{}`", label(field))
        }
        Condition::IndependentTextures => "texmode_independent".to_owned(),
        Condition::Not(inner) => format!("a form without {}", phrase(inner, fields)),
        Condition::All(parts) | Condition::Any(parts) if holds == Some(true) => {
            join(parts, " and ")
        }
        // The parts may be lists with an "or" of their own.
        Condition::All(parts) => join(parts, ", together with "),
        Condition::Any(parts) if parts.iter().any(|part| matches!(part, Condition::All(_))) => {
            join(parts, "; or else ")
        }
        Condition::Any(parts) => join(parts, " or "),
    }
}

/// The words of a field that some line takes. A shared enum has others too.
fn used_words(fields: &Fields<'_>, field: u8) -> Vec<&'static str> {
    let declaration = fields.declaration;
    let takes = |slot: &Slot, word: &str| {
        slot.field == Some(field) && declaration.words_of(slot).contains(&word)
    };
    let words = declaration.modifiers[usize::from(field)].words.iter().copied();
    let is_used = |word: &&str| {
        declaration.lines.iter().any(|line| line.slots.iter().any(|slot| takes(slot, word)))
    };
    words.filter(is_used).collect()
}
