//! Operand facts: `d, a: .type[.vec] relaxed if condition`.

use super::condition::{Condition, Rule, condition, proviso, quality};
use super::mistake::Result;
use super::patterns::{Range, ranges};
use super::scanner::Scanner;
use super::set::Set;
use super::word::Word;

pub(crate) struct Fact {
    pub(crate) operands: Vec<Word>,
    pub(crate) items: Vec<Item>,
    pub(crate) when: Option<Condition>,
}

impl Fact {
    pub(crate) const ACCESSES: [&str; 3] = ["load", "store", "atomic"];

    /// Whether it gives its operands an access to memory.
    pub(crate) fn has_access(&self) -> bool {
        self.items.iter().any(|item| match item {
            Item::Word(word) => Self::ACCESSES.contains(&word.as_str()),
            item => matches!(item, Item::From(_)),
        })
    }
}

pub(crate) enum Item {
    /// A role, an access or a keyword.
    Word(Word),
    /// Each with whether it is `wide`.
    Types(Vec<(Word, bool)>),
    Lengths(Vec<Number>),
    Ranges(Vec<Range>),
    FixedBytes(Number),
    BytesIn(Word),
    Space(Word),
    Memory(Word),
    Only(Word),
    From(Word),
}

pub(crate) enum Number {
    Literal(u32),
    Set(Word),
    Call(Word),
    Apply(Box<Number>, char, Box<Number>),
}

pub(super) fn follows(scanner: &Scanner<'_>) -> bool {
    let mut ahead = scanner.clone();
    ahead.list(operand).is_ok() && ahead.sees(":") && !ahead.sees("::")
}

fn operand(scanner: &mut Scanner<'_>) -> Result<Word> {
    scanner.expect_name("an operand")
}

/// The facts of one statement, and the rules that its `is` and `with` stand for.
pub(super) fn facts(scanner: &mut Scanner<'_>) -> Result<(Vec<Fact>, Vec<Rule>)> {
    let operands = scanner.list(operand)?;
    scanner.expect(":")?;
    let present = |name: &Word| Condition::Name(name.clone());
    let (mut facts, mut rules) = (Vec::new(), Vec::new());
    loop {
        let (mut items, earlier) = (Vec::new(), rules.len());
        while (items.is_empty() && rules.len() == earlier) || !ends_items(scanner) {
            if scanner.keyword("with") {
                let tie = condition(scanner)?;
                rules.extend(
                    operands.iter().map(|name| Rule::Relation(tie.clone(), "iff", present(name))),
                );
            } else if scanner.keyword("is") {
                let quality = quality(scanner)?;
                let is = |name: &Word| Condition::Is(name.clone(), quality.clone());
                rules.extend(
                    operands.iter().map(|name| Rule::Relation(present(name), "needs", is(name))),
                );
            } else {
                items.push(item(scanner)?);
            }
        }
        if rules.len() > earlier && scanner.keyword("if") {
            return Err(scanner.fault("`if` cannot follow `with` or `is`; write a `where` rule"));
        }
        facts.push(Fact { operands: operands.clone(), items, when: proviso(scanner)? });
        if !scanner.eat(",") {
            return Ok((facts, rules));
        }
    }
}

fn ends_items(scanner: &Scanner<'_>) -> bool {
    scanner.at_end() || scanner.sees(",") || scanner.sees_keyword(&["if"])
}

/// The fact that the operands of these names are constants with these values.
pub(super) fn of_numbers(set: &Set) -> Fact {
    let values = set.values.iter().flatten().filter_map(|value| value.parse().ok());
    let ranges = values.map(|value| Range(value, value, 1)).collect();
    let items = vec![Item::Word(Word::implied("const")), Item::Ranges(ranges)];
    Fact { operands: set.names.clone(), items, when: None }
}

fn item(scanner: &mut Scanner<'_>) -> Result<Item> {
    if scanner.sees(".") || scanner.sees("wide(") {
        return scanner.separated("|", ty).map(Item::Types);
    }
    if scanner.eat("[") {
        let lengths = scanner.separated("|", sum)?;
        return scanner.expect("]").map(|()| Item::Lengths(lengths));
    }
    let word = scanner.expect_name("a role, a type, a length or a keyword")?;
    Ok(match word.as_str() {
        "in" if scanner.sees(".") => Item::Space(scanner.dotted()?),
        "in" => match scanner.name() {
            Some(memory) => Item::Memory(memory),
            None => Item::Ranges(ranges(scanner)?),
        },
        "only" => Item::Only(scanner.dotted()?),
        "from" => {
            scanner.expect("(")?;
            let base = operand(scanner)?;
            scanner.expect(")").map(|()| Item::From(base))?
        }
        "bytes" => {
            scanner.expect("(")?;
            let bytes = match scanner.name() {
                Some(operand) => Item::BytesIn(operand),
                None => Item::FixedBytes(sum(scanner)?),
            };
            scanner.expect(")")?;
            bytes
        }
        _ => Item::Word(word),
    })
}

fn ty(scanner: &mut Scanner<'_>) -> Result<(Word, bool)> {
    let wide = scanner.eat("wide(");
    let word = scanner.dotted()?;
    if wide {
        scanner.expect(")")?;
    }
    Ok((word, wide))
}

fn sum(scanner: &mut Scanner<'_>) -> Result<Number> {
    chain(scanner, ['+', '-'], |scanner| chain(scanner, ['*', '/'], factor))
}

fn chain(
    scanner: &mut Scanner<'_>,
    operators: [char; 2],
    side: fn(&mut Scanner<'_>) -> Result<Number>,
) -> Result<Number> {
    let mut left = side(scanner)?;
    while let Some(op) = operators.into_iter().find(|op| scanner.eat(&op.to_string())) {
        scanner.deepen()?;
        left = Number::Apply(Box::new(left), op, Box::new(side(scanner)?));
    }
    Ok(left)
}

fn factor(scanner: &mut Scanner<'_>) -> Result<Number> {
    if scanner.eat("(") {
        scanner.deepen()?;
        let inner = sum(scanner)?;
        return scanner.expect(")").map(|()| inner);
    }
    if scanner.sees(".") {
        return scanner.dotted().map(Number::Set);
    }
    match scanner.call() {
        Some(function) => Ok(Number::Call(function)),
        None => scanner.count().map(Number::Literal),
    }
}
