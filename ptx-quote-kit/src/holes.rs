//! Dividing the text of a template into fixed text, holes and repetitions.

use std::ops::Range;

use ptx_instructions::template::Hole;
use ptx_instructions::text::Lexer;
use ptx_instructions::{Diagnostic, Span};

/// Deeper repetitions are a mistake, and must not overflow the compiler's stack.
const MAX_DEPTH: usize = 16;

pub struct Part<'t> {
    /// Its bytes, with the `.` or `@` that a value prints itself.
    pub place: Range<usize>,
    pub kind: Kind<'t>,
}

pub enum Kind<'t> {
    Text,
    Variable(Hole, &'t str),
    /// A repetition of just one variable, with what stands between its elements.
    List(Hole, &'t str, &'static str),
    Repetition(Vec<Part<'t>>, &'static str),
}

impl<'t> Part<'t> {
    /// The variables in it, at any depth.
    pub fn variables(&self) -> Vec<&'t str> {
        match &self.kind {
            Kind::Text => Vec::new(),
            Kind::Variable(_, variable) | Kind::List(_, variable, _) => vec![variable],
            Kind::Repetition(body, _) => body.iter().flat_map(Self::variables).collect(),
        }
    }
}

/// There are no holes in comments and strings, and a line marker such as `# 1 "a.cu"` is none.
pub fn parts(text: &str) -> Result<Vec<Part<'_>>, Diagnostic> {
    sequence(text, &mut Lexer::new(text), 0)
}

/// Reads to the end, or within a repetition up to its `)`.
fn sequence<'t>(
    text: &'t str,
    lexer: &mut Lexer<'t>,
    depth: usize,
) -> Result<Vec<Part<'t>>, Diagnostic> {
    let (mut parts, mut fixed, mut parentheses) = (Vec::new(), lexer.offset(), 0);
    loop {
        let (at, rest) = (lexer.offset(), &text[lexer.offset()..]);
        if rest.is_empty() || (depth > 0 && parentheses == 0 && rest.starts_with(')')) {
            parts.push(Part { place: fixed..at, kind: Kind::Text });
            parts.retain(|part| !part.place.is_empty());
            return Ok(parts);
        }
        let part = if rest.starts_with("#(") {
            Some(repetition(text, lexer, depth)?)
        } else {
            variable(text, lexer)
        };
        if let Some(part) = part {
            parts.push(Part { place: fixed..part.place.start, kind: Kind::Text });
            fixed = part.place.end;
            parts.push(part);
        } else if rest.starts_with('#') {
            // A line marker may have holes too.
            lexer.advance(1);
        } else {
            parentheses += i32::from(rest.starts_with('(')) - i32::from(rest.starts_with(')'));
            lexer.next();
        }
    }
}

fn variable<'t>(text: &'t str, lexer: &mut Lexer<'t>) -> Option<Part<'t>> {
    let at = lexer.offset();
    let rest = text[at..]
        .strip_prefix('#')
        .filter(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '_'))?;
    let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let (hole, start) = match text[..at].chars().next_back() {
        Some('.') => (Hole::Modifier, at - 1),
        Some('@') => (Hole::Guard, at - 1),
        _ => (Hole::Any, at),
    };
    lexer.advance(1 + name.len());
    Some(Part { place: start..lexer.offset(), kind: Kind::Variable(hole, name) })
}

fn repetition<'t>(
    text: &'t str,
    lexer: &mut Lexer<'t>,
    depth: usize,
) -> Result<Part<'t>, Diagnostic> {
    let start = lexer.offset();
    let fault = |message: &str| Diagnostic::new(Span::new(start..start + "#(".len()), message);
    if depth == MAX_DEPTH {
        return Err(fault(&format!("repetitions nest at most {MAX_DEPTH} deep")));
    }
    let statement = text[..start].rsplit([';', '{', '}', ':']).next().unwrap_or_default();
    if statement.split_whitespace().next_back().is_some_and(|word| word.starts_with('@')) {
        return Err(fault("a guard is for one instruction; put it within the repetition"));
    }
    lexer.advance("#(".len());
    let body = sequence(text, lexer, depth + 1)?;
    let ending = [(")*", ""), ("),*", ", ")]
        .into_iter()
        .find(|(end, _)| text[lexer.offset()..].starts_with(end));
    let (end, separator) = ending.ok_or_else(|| {
        fault("a repetition is written `#(...)*`, or `#(...),*` for commas between its rounds")
    })?;
    lexer.advance(end.len());
    let kind = match (&body[..], separator) {
        ([Part { kind: Kind::Variable(Hole::Modifier, name), .. }], "") => {
            Kind::List(Hole::Modifiers, name, "")
        }
        ([Part { kind: Kind::Variable(Hole::Any, name), .. }], "") => {
            Kind::List(Hole::Statements, name, "")
        }
        ([Part { kind: Kind::Variable(Hole::Any, name), .. }], _) => {
            Kind::List(Hole::List, name, separator)
        }
        _ if body.iter().all(|part| part.variables().is_empty()) => {
            return Err(fault("this repetition has no hole, so nothing says how often it runs"));
        }
        _ => Kind::Repetition(body, separator),
    };
    Ok(Part { place: start..lexer.offset(), kind })
}
