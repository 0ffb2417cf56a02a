//! Conditions, and the rules and gates that use them.

use super::mistake::Result;
use super::patterns::{Range, choices, ranges};
use super::scanner::Scanner;
use super::word::{Word, is_word_character};

#[derive(Clone)]
pub(crate) enum Condition {
    /// One of these sets, subsets, values or flags is present.
    Words(Vec<Word>),
    /// A set, and what it equals: values, subsets or another set.
    Equals(Word, Vec<Word>),
    /// The sets that one statement defines, and values of which one is held by one of them.
    ValueOf(Vec<Word>, Vec<Word>),
    /// An operand or an opcode.
    Name(Word),
    Within(Word, Vec<Range>),
    Is(Word, Word),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone)]
pub(crate) enum Rule {
    Always(Condition),
    /// The word between the two is `needs`, `excludes` or `iff`.
    Relation(Condition, &'static str, Condition),
    Call(Word),
    /// The set has one value throughout a function.
    Uniform(Word),
}

#[derive(Clone)]
pub(crate) struct Gate {
    pub(crate) removed: bool,
    pub(crate) options: Vec<GateOption>,
    pub(crate) when: Option<Condition>,
}

#[derive(Clone)]
pub(crate) struct GateOption {
    pub(crate) version: Option<(u32, u32)>,
    /// Each is a name, or `group!()`.
    pub(crate) targets: Vec<Word>,
}

pub(super) fn rule(scanner: &mut Scanner<'_>) -> Result<Rule> {
    if let Some(function) = scanner.call() {
        return Ok(Rule::Call(function));
    }
    let mut ahead = scanner.clone();
    if let Ok(set) = ahead.dotted()
        && ahead.keyword("is")
        && ahead.keyword("uniform")
    {
        *scanner = ahead;
        return Ok(Rule::Uniform(set));
    }
    let left = condition(scanner)?;
    Ok(match ["needs", "excludes", "iff"].into_iter().find(|word| scanner.keyword(word)) {
        Some(relation) => Rule::Relation(left, relation, condition(scanner)?),
        None if scanner.at_end() || scanner.sees_keyword(&["where", "since", "until"]) => {
            Rule::Always(left)
        }
        None => return Err(scanner.expected("`needs`, `excludes`, `iff` or `;`")),
    })
}

/// A gate, if `since` or `until` follows.
pub(super) fn gate(scanner: &mut Scanner<'_>) -> Option<Result<Gate>> {
    let removed = scanner.keyword("until");
    (removed || scanner.keyword("since")).then(|| {
        Ok(Gate { removed, options: scanner.separated("|", gate_option)?, when: proviso(scanner)? })
    })
}

/// All the gates that follow.
pub(super) fn gates(scanner: &mut Scanner<'_>) -> Result<Vec<Gate>> {
    std::iter::from_fn(|| gate(scanner)).collect()
}

pub(super) fn gate_option(scanner: &mut Scanner<'_>) -> Result<GateOption> {
    scanner.blanks();
    let before = scanner.clone();
    let version = match scanner.take_while(|c| c.is_ascii_digit() || c == '.') {
        "" => None,
        text => {
            let numbers = text
                .split_once('.')
                .and_then(|(major, minor)| Some((major.parse().ok()?, minor.parse().ok()?)));
            Some(numbers.ok_or_else(|| before.expected("a version such as `7.0`"))?)
        }
    };
    let mut targets = Vec::new();
    while !scanner.sees_keyword(&["if", "where", "since", "until"])
        && let Some(target) = scanner.name()
    {
        if !is_target(&target) {
            return Err(target.mistake(format!(
                "`{target}` is no target; write one such as `sm_80`, `sm_90a` or `sm_100f`"
            )));
        }
        let is_group = scanner.eat_here("!()");
        targets.push(if is_group { target.respelt(format!("{target}!()")) } else { target });
    }
    if version.is_none() && targets.is_empty() {
        return Err(scanner.expected("a version such as `7.0`, or a target such as `sm_80`"));
    }
    Ok(GateOption { version, targets })
}

/// Whether it can be a vendor's target, or is spelt as NVIDIA's are.
fn is_target(name: &str) -> bool {
    let number = name.strip_prefix("sm").map(|rest| rest.strip_suffix(['a', 'f']).unwrap_or(rest));
    let is_misspelt = number.is_some_and(|rest| match rest.strip_prefix('_') {
        Some(digits) => digits.parse::<u32>().is_err(),
        None => rest.parse::<u32>().is_ok(),
    });
    !is_misspelt && name.chars().all(is_word_character)
}

/// An optional `if condition`.
pub(super) fn proviso(scanner: &mut Scanner<'_>) -> Result<Option<Condition>> {
    scanner.keyword("if").then(|| condition(scanner)).transpose()
}

pub(super) fn condition(scanner: &mut Scanner<'_>) -> Result<Condition> {
    let joined =
        |mut parts: Vec<Condition>, join: fn(Vec<Condition>) -> Condition| match parts.len() {
            1 => parts.remove(0),
            _ => join(parts),
        };
    let alternatives = scanner
        .separated("|", |scanner| Ok(joined(scanner.separated("&", atom)?, Condition::All)))?;
    Ok(joined(alternatives, Condition::Any))
}

fn atom(scanner: &mut Scanner<'_>) -> Result<Condition> {
    if scanner.eat("!") {
        scanner.deepen()?;
        return Ok(Condition::Not(Box::new(atom(scanner)?)));
    }
    if scanner.eat("(") {
        scanner.deepen()?;
        let inner = condition(scanner)?;
        return scanner.expect(")").map(|()| inner);
    }
    if scanner.sees(".") {
        let words = choices(scanner)?;
        return Ok(match words.as_slice() {
            [set] if scanner.eat("==") => Condition::Equals(set.clone(), choices(scanner)?),
            [set] if scanner.eat("!=") => {
                Condition::Not(Box::new(Condition::Equals(set.clone(), choices(scanner)?)))
            }
            _ => Condition::Words(words),
        });
    }
    let name = scanner.expect_name("a modifier such as `.sat`, or an operand")?;
    if scanner.keyword("in") {
        return Ok(Condition::Within(name, ranges(scanner)?));
    }
    if !scanner.keyword("is") {
        return Ok(Condition::Name(name));
    }
    Ok(Condition::Is(name, quality(scanner)?))
}

/// What follows `is`.
pub(super) fn quality(scanner: &mut Scanner<'_>) -> Result<Word> {
    scanner.name().map_or_else(|| scanner.dotted(), Ok)
}
