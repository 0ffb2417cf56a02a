//! The values of a vendor's directive: `name, key = value{, limit}`.

use super::mistake::Result;
use super::scanner::Scanner;
use super::word::{Word, is_word_character, repeated};

/// What stands between two commas.
#[derive(Default)]
pub(crate) struct Value {
    pub(crate) elements: Vec<Element>,
    pub(crate) is_optional: bool,
}

pub(crate) enum Element {
    Field(Word),
    /// Punctuation and dotted words, with the blanks around them.
    Text(String),
}

impl Value {
    pub(crate) fn fields(&self) -> impl Iterator<Item = &Word> {
        self.elements.iter().filter_map(|element| match element {
            Element::Field(name) => Some(name),
            Element::Text(_) => None,
        })
    }

    fn push_text(&mut self, text: &str) {
        match self.elements.last_mut() {
            Some(Element::Text(last)) => last.push_str(text),
            _ => self.elements.push(Element::Text(text.to_owned())),
        }
    }
}

pub(super) fn values(scanner: &mut Scanner<'_>) -> Result<Vec<Value>> {
    let (mut values, mut open) = (Vec::<Value>::new(), 0);
    loop {
        while open > 0 && scanner.eat("}") {
            open -= 1;
        }
        if at_end(scanner) {
            break;
        }
        open += usize::from(scanner.eat("{"));
        if !values.is_empty() {
            scanner.expect(",")?;
        }
        let value = Value { is_optional: open > 0, ..value(scanner)? };
        if !value.is_optional && values.iter().any(|earlier| earlier.is_optional) {
            return Err(
                scanner.fault("optional values come last, or nothing tells which were left out")
            );
        }
        values.push(value);
    }
    if open > 0 {
        return Err(scanner.expected("`}`"));
    }
    match repeated(values.iter().flat_map(Value::fields)) {
        Some(name) => {
            Err(name.mistake(format!("the value `{name}` appears twice; give each its own name")))
        }
        None => Ok(values),
    }
}

fn at_end(scanner: &Scanner<'_>) -> bool {
    scanner.at_end() || scanner.sees_keyword(&["since", "until", "in"])
}

fn value(scanner: &mut Scanner<'_>) -> Result<Value> {
    let (mut value, mut brackets) = (Value::default(), Vec::new());
    let is_at_separator =
        |scanner: &Scanner<'_>| [",", "{", "}"].iter().any(|end| scanner.sees(end));
    while !(at_end(scanner) || brackets.is_empty() && is_at_separator(scanner)) {
        if !scanner.blanks().is_empty() && !value.elements.is_empty() {
            value.push_text(" ");
        }
        if let Some(name) = scanner.name() {
            value.elements.push(Element::Field(name));
        } else if scanner.sees(".") {
            value.push_text(&scanner.dotted()?);
        } else {
            let mark = scanner.rest.get(..1).unwrap_or_default();
            match mark {
                "(" => brackets.push(")"),
                "[" => brackets.push("]"),
                ")" | "]" if brackets.pop() == Some(mark) => {}
                "=" | ":" | "," | "+" | "-" | "*" | "/" | "<" | ">" | "|" | "&" | "!" | "@" => {}
                _ if mark.starts_with(is_word_character) => {
                    return Err(scanner.expected("a name, which each value of a directive has"));
                }
                _ => return Err(scanner.expected("a name, or punctuation such as `=`")),
            }
            scanner.expect(mark)?;
            value.push_text(mark);
        }
    }
    match brackets.last() {
        Some(close) => Err(scanner.expected(&format!("`{close}`"))),
        None if value.elements.is_empty() => Err(scanner.expected("a value")),
        None => Ok(value),
    }
}
