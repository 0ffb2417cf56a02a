//! Words that stand for several, and ranges of numbers.

use super::mistake::{Mistake, Result};
use super::scanner::Scanner;
use super::word::{Word, is_word_character};

pub(super) const MAX_VALUES: usize = 4096;

/// First value, last value and step.
#[derive(Clone)]
pub(crate) struct Range(pub(crate) i64, pub(crate) i64, pub(crate) i64);

/// `.x`, `.x{::y}` or `.{x, y}`.
pub(super) fn choices(scanner: &mut Scanner<'_>) -> Result<Vec<Word>> {
    if !scanner.sees(".") {
        return Err(scanner.expected("a word with a dot, such as `.u32`"));
    }
    if !scanner.eat(".{") {
        return expanded(scanner, ".");
    }
    let choices = scanner.list(|scanner| expanded(scanner, "."))?;
    scanner.expect("}")?;
    Ok(choices.concat())
}

/// The words of `shared{::cta}` or `m64n{8..=32 by 8}k16`, each after `prefix`.
/// The manual sometimes leaves out the dot.
pub(super) fn expanded(scanner: &mut Scanner<'_>, prefix: &str) -> Result<Vec<Word>> {
    let start = scanner.next_offset();
    scanner.eat(if prefix == "::" { "::" } else { "." });
    let mut words = vec![format!("{prefix}{}", scanner.word()?)];
    loop {
        let endings: Vec<String> = match scanner.rest.as_bytes() {
            [b'{', b':', b':', ..] => {
                scanner.expect("{")?;
                let suffix =
                    |scanner: &mut Scanner<'_>| scanner.expect("::").and_then(|()| scanner.word());
                let suffixes =
                    scanner.list(suffix)?.into_iter().map(|suffix| format!("::{suffix}"));
                scanner.expect("}")?;
                [String::new()].into_iter().chain(suffixes).collect()
            }
            [b'{', b'0'..=b'9', ..] => {
                let ranges = ranges(scanner)?;
                let numbers =
                    ranges.iter().flat_map(|range| (range.0..=range.1).step_by(range.2 as usize));
                numbers
                    .take(MAX_VALUES + 1)
                    .map(|number| number.unsigned_abs().to_string())
                    .collect()
            }
            [b'[', b'0'..=b'9', b'-', b'0'..=b'9', b']', ..] => {
                let (class, rest) = scanner.rest.split_at(5);
                scanner.rest = rest;
                vec![class.to_owned()]
            }
            _ if scanner.rest.starts_with(is_word_character) => vec![scanner.word()?.text],
            [b':', b':', b'{', b'0'..=b'9', ..] if scanner.eat_here("::") => vec!["::".to_owned()],
            _ if scanner.eat_here("::") => vec![format!("::{}", scanner.word()?)],
            _ => break,
        };
        if words.len() * endings.len() > MAX_VALUES {
            return Err(too_many(scanner));
        }
        words = words
            .iter()
            .flat_map(|word| endings.iter().map(move |ending| format!("{word}{ending}")))
            .collect();
    }
    let pattern = scanner.word_since(start);
    Ok(words.into_iter().map(|word| pattern.respelt(word)).collect())
}

pub(super) fn too_many(scanner: &Scanner<'_>) -> Mistake {
    scanner.fault(format!("a set has at most {MAX_VALUES} values"))
}

/// `0..=15`, `0..=64 by 8`, `4`, or several of them in braces.
pub(super) fn ranges(scanner: &mut Scanner<'_>) -> Result<Vec<Range>> {
    if !scanner.eat("{") {
        return Ok(vec![range(scanner)?]);
    }
    let ranges = scanner.list(range)?;
    scanner.expect("}").map(|()| ranges)
}

fn range(scanner: &mut Scanner<'_>) -> Result<Range> {
    let first = scanner.integer()?;
    if !scanner.sees("..") {
        return Ok(Range(first, first, 1));
    }
    scanner.expect("..=")?;
    let last = scanner.integer()?;
    let step = if scanner.keyword("by") { scanner.integer()? } else { 1 };
    if last < first || step < 1 {
        return Err(scanner
            .fault("this range is empty; put the lower end first, and use a step of at least 1"));
    }
    Ok(Range(first, last, step))
}
