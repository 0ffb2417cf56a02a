//! Set definitions.

use super::condition::{Condition, Gate, gates};
use super::line::Line;
use super::mistake::Result;
use super::operands::Piece;
use super::patterns::{MAX_VALUES, expanded, too_many};
use super::scanner::{Scanner, without_comments};
use super::word::{Word, is_word_character, repeated};

/// `.a = .b: Path = { ... }`.
pub(crate) struct Set {
    pub(crate) names: Vec<Word>,
    pub(crate) path: Option<Word>,
    /// `None` for all the values of the path. A value may be `none` or the name of a subset.
    pub(crate) values: Option<Vec<Word>>,
    /// How many syntax lines stand before it.
    pub(crate) after_lines: usize,
}

impl Set {
    /// Whether it is `::op = { ::fill, ::use }`.
    pub(super) fn is_suffix(&self) -> bool {
        self.names[0].starts_with("::")
    }

    /// Whether it is `cp-size = { 4, 8, 16 }`, which gives the values of an operand.
    pub(super) fn is_of_numbers(&self, lines: &[Line]) -> bool {
        let mut operands = lines.iter().flat_map(|line| &line.pieces).filter_map(Piece::name);
        (self.names[0].contains('-') || operands.any(|name| **name == *self.names[0]))
            && self.values.iter().flatten().all(|value| value.parse::<i64>().is_ok())
    }

    /// Replaces each word that has this suffix by one for each of its values.
    pub(super) fn substitute(&self, words: &mut Vec<Word>) {
        let name = &self.names[0];
        let spellings = |word: Word| match word.split_once(name.as_str()) {
            Some((before, after)) if !after.starts_with(is_word_character) => {
                let values = self.values.iter().flatten();
                values.map(|value| word.respelt(format!("{before}{value}{after}"))).collect()
            }
            _ => vec![word],
        };
        *words = std::mem::take(words).into_iter().flat_map(spellings).take(MAX_VALUES).collect();
    }
}

pub(super) fn follows(scanner: &Scanner<'_>) -> bool {
    let mut ahead = scanner.clone();
    scanner.sees(".") || scanner.sees("::") || (ahead.name().is_some() && ahead.sees("="))
}

/// A set, and the gates beside its values.
pub(super) fn definition(
    scanner: &mut Scanner<'_>,
    after_lines: usize,
) -> Result<(Set, Vec<Gate>)> {
    let mut set = Set { names: Vec::new(), path: None, values: None, after_lines };
    loop {
        let start = scanner.next_offset();
        set.names.push(match scanner.name() {
            Some(name) => name,
            None if scanner.eat("::") => scanner.word().map(|_| scanner.word_since(start))?,
            None => scanner.dotted()?,
        });
        if scanner.eat(":") {
            set.path = Some(scanner.path());
            if !scanner.eat("=") {
                return scanner.end_statement().map(|()| (set, Vec::new()));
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
    let prefix = ["::", "."].into_iter().find(|prefix| set.names[0].starts_with(prefix));
    let mut gated = Vec::new();
    let values = braced(scanner, prefix.unwrap_or_default(), &mut |values, mut gate| {
        let held = Condition::ValueOf(set.names.clone(), values.to_vec());
        gate.when = Some(match gate.when {
            Some(when) => Condition::All(vec![held, when]),
            None => held,
        });
        gated.push(gate);
    })?;
    set.values = Some(values);
    scanner.eat(";");
    Ok((set, gated))
}

/// The list on an empty enum: `{ .a, .b }`.
pub(crate) fn values(text: &str) -> Result<Vec<Word>> {
    let text = without_comments(text);
    let mut scanner = Scanner::new(&text);
    let mut is_gated = false;
    let values = braced(&mut scanner, ".", &mut |_, _| is_gated = true)?;
    if is_gated {
        return Err(scanner
            .fault("a gate belongs to an instruction; put it in the set that narrows this enum"));
    }
    scanner.end_statement()?;
    match values.iter().find(|value| *value == "none" || value.contains('[')) {
        Some(value) => {
            Err(value.mistake(format!("`{value}` cannot be a variant; write a plain word")))
        }
        None if scanner.next_statement() => Err(scanner.expected("the end")),
        None => Ok(values),
    }
}

fn braced(
    scanner: &mut Scanner<'_>,
    prefix: &str,
    gated: &mut dyn FnMut(&[Word], Gate),
) -> Result<Vec<Word>> {
    scanner.expect("{")?;
    let mut values: Vec<Word> = Vec::new();
    loop {
        let start = scanner.next_offset();
        if scanner.keyword("none") {
            values.push(scanner.word_since(start));
        } else {
            let words = expanded(scanner, prefix)?;
            // The manual's footnote marks mean nothing.
            scanner.take_while(|c| c == '*');
            gates(scanner)?.into_iter().for_each(|gate| gated(&words, gate));
            values.extend(words);
        }
        if values.len() > MAX_VALUES {
            return Err(too_many(scanner));
        }
        let more = scanner.eat(",");
        while scanner.eat(",") {}
        if scanner.eat("}") {
            break;
        }
        if !more {
            return Err(scanner.expected("`,` or `}`"));
        }
    }
    match repeated(&values) {
        Some(value) => Err(value.mistake(format!("`{value}` is listed twice; remove one"))),
        None => Ok(values),
    }
}
