//! Set definitions.

use super::scanner::{Result, Scanner, without_comments};
use super::words::{MAX_VALUES, expanded, too_many};

/// `.a = .b: Path = { ... }`.
pub(crate) struct Set {
    pub(crate) names: Vec<String>,
    pub(crate) path: Option<String>,
    /// `None` for all the values of the path. A value may be `none` or the name of a subset.
    pub(crate) values: Option<Vec<String>>,
}

pub(super) fn follows(scanner: &Scanner<'_>) -> bool {
    let mut ahead = scanner.clone();
    scanner.sees(".") || (ahead.name().is_some() && ahead.sees("="))
}

pub(super) fn definition(scanner: &mut Scanner<'_>) -> Result<Set> {
    let mut set = Set { names: Vec::new(), path: None, values: None };
    loop {
        set.names.push(if scanner.sees(".") { scanner.dotted()? } else { scanner.word()? });
        if scanner.eat(":") {
            set.path = Some(scanner.path().to_owned());
            if !scanner.eat("=") {
                return scanner.end_statement().map(|()| set);
            }
            break;
        }
        if !scanner.eat("=") {
            return Err(scanner
                .expected("`=` and the values of the set, or an opcode before the first dot"));
        }
        if !scanner.sees(".") {
            break;
        }
    }
    set.values = Some(braced(scanner, set.names[0].starts_with('.'))?);
    scanner.eat(";");
    Ok(set)
}

/// The list on an empty enum: `{ .a, .b }`.
pub(crate) fn values(text: &str) -> Result<Vec<String>> {
    let text = without_comments(text);
    let mut scanner = Scanner::new(&text);
    let values = braced(&mut scanner, true)?;
    scanner.end_statement()?;
    match values.iter().find(|value| *value == "none" || value.contains('[')) {
        Some(value) => {
            Err(scanner.fault(&format!("`{value}` cannot be a variant; write a plain word")))
        }
        None if scanner.next_statement() => Err(scanner.expected("the end")),
        None => Ok(values),
    }
}

fn braced(scanner: &mut Scanner<'_>, dotted: bool) -> Result<Vec<String>> {
    scanner.expect("{")?;
    let mut values: Vec<String> = Vec::new();
    loop {
        if scanner.keyword("none") {
            values.push("none".to_owned());
        } else {
            // The manual sometimes leaves out the dot.
            scanner.eat(".");
            values.extend(expanded(scanner, if dotted { "." } else { "" })?);
        }
        if values.len() > MAX_VALUES {
            return Err(too_many(scanner));
        }
        let more = scanner.eat(",");
        if scanner.eat("}") {
            break;
        }
        if !more {
            return Err(scanner.expected("`,` or `}`"));
        }
    }
    match values.iter().enumerate().find(|(index, value)| values[..*index].contains(value)) {
        Some((_, value)) => Err(scanner.fault(&format!("`{value}` is listed twice; remove one"))),
        None => Ok(values),
    }
}
