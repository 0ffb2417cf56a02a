//! A whole declaration: its statements, sorted by kind.

use super::condition::{Gate, Rule, gate, rule};
use super::effect::Effects;
use super::fact::Fact;
use super::line::{Line, line};
use super::scanner::{Result, Scanner, without_comments};
use super::set::Set;
use super::{effect, fact, set};

/// The statements of one declaration.
#[derive(Default)]
pub(crate) struct Notation {
    pub(crate) lines: Vec<Line>,
    pub(crate) sets: Vec<Set>,
    pub(crate) facts: Vec<Fact>,
    /// Each with the number of the line that it ends, if any.
    pub(crate) rules: Vec<(Option<usize>, Rule)>,
    pub(crate) gates: Vec<(Option<usize>, Gate)>,
    pub(crate) effects: Vec<Effects>,
    pub(crate) flow: Option<String>,
    pub(crate) examples: Vec<String>,
}

pub(crate) fn declaration(text: &str) -> Result<Notation> {
    let text = without_comments(text);
    let mut scanner = Scanner::new(&text);
    let mut notation = Notation::default();
    // An operand may be named `effects`. Then `effects:` starts a fact about it.
    let states_effects = !has_operand(&text, "effects");
    while scanner.next_statement() {
        notation.statement(&mut scanner, states_effects)?;
    }
    if notation.lines.is_empty() {
        return Err(
            "the notation has no syntax line; write one such as `acme.op.b32 d, a;`".to_owned()
        );
    }
    Ok(notation)
}

fn has_operand(text: &str, name: &str) -> bool {
    let mut scanner = Scanner::new(text);
    let mut notation = Notation::default();
    while scanner.next_statement() {
        if notation.statement(&mut scanner, false).is_err() {
            scanner.through_statement();
            scanner.eat(";");
        }
    }
    notation.lines.iter().flat_map(|line| &line.pieces).any(|piece| piece.name() == Some(name))
}

impl Notation {
    fn statement(&mut self, scanner: &mut Scanner<'_>, states_effects: bool) -> Result<()> {
        if set::follows(scanner) {
            self.sets.push(set::definition(scanner)?);
            return Ok(());
        }
        if states_effects && effect::follows(scanner) {
            self.effects.push(effect::effects(scanner)?);
        } else if fact::follows(scanner) {
            self.facts.push(fact::fact(scanner)?);
        } else if scanner.keyword("flow") {
            let kind = scanner
                .name()
                .filter(|kind| matches!(*kind, "branch" | "call" | "return" | "exit"));
            let kind = kind.ok_or_else(|| {
                scanner.fault("`flow` takes `branch`, `call`, `return` or `exit`")
            })?;
            if self.flow.replace(kind.to_owned()).is_some() {
                return Err(scanner.fault("`flow` is given twice; keep one"));
            }
        } else if scanner.keyword("example") {
            self.examples.push(format!("{};", scanner.through_statement()));
        } else if !self.clause(scanner, None)? {
            self.lines.push(line(scanner)?);
            while self.clause(scanner, Some(self.lines.len() - 1))? {}
        }
        scanner.end_statement()
    }

    /// Reads a rule or a gate, if one follows.
    fn clause(&mut self, scanner: &mut Scanner<'_>, line: Option<usize>) -> Result<bool> {
        if scanner.keyword("where") {
            self.rules.push((line, rule(scanner)?));
        } else if scanner.keyword("since") {
            self.gates.push((line, gate(scanner, false)?));
        } else if scanner.keyword("until") {
            self.gates.push((line, gate(scanner, true)?));
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}
