//! A whole declaration: its statements, sorted by kind.

use super::condition::{Gate, GateOption, Rule, gate, rule};
use super::difference::{Difference, difference};
use super::effect::Effects;
use super::fact::Fact;
use super::flow::{Flow, flow};
use super::line::{Line, line};
use super::mistake::{Mistake, Result};
use super::operands::Piece;
use super::scanner::{Scanner, each_statement};
use super::set::Set;
use super::vendor::{VendorWord, vendor_word};
use super::{alternatives, effect, fact, set};

/// The statements of one declaration.
#[derive(Default)]
pub(crate) struct Notation {
    pub(crate) lines: Vec<Line>,
    pub(crate) sets: Vec<Set>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) rules: Vec<Stated<Rule>>,
    pub(crate) gates: Vec<Stated<Gate>>,
    pub(crate) effects: Vec<Effects>,
    pub(crate) differences: Vec<Difference>,
    pub(crate) words: Vec<VendorWord>,
    pub(crate) flow: Option<Flow>,
    pub(crate) examples: Vec<String>,
    /// Whether a line or a set has a mistake, so that the rest cannot be judged.
    pub(crate) is_incomplete: bool,
}

/// A rule or a gate.
pub(crate) struct Stated<T> {
    pub(crate) value: T,
    /// The number of the line that it ends, if any.
    pub(crate) line: Option<usize>,
}

/// What could be read, and the mistakes.
pub(crate) fn declaration(text: &str) -> (Notation, Vec<Mistake>) {
    let read = |states_effects: bool| {
        let mut notation = Notation::default();
        let mistakes = each_statement(text, |scanner| notation.statement(scanner, states_effects));
        (notation, mistakes)
    };
    let (mut notation, mut mistakes) = read(true);
    // An operand may be named `effects`. Then `effects:` starts a fact about it.
    let pieces = notation.lines.iter().flat_map(|line| &line.pieces);
    if pieces.filter_map(Piece::name).any(|name| name == "effects") {
        (notation, mistakes) = read(false);
    }
    if notation.lines.is_empty() && !notation.is_incomplete {
        notation.is_incomplete = true;
        let message = "the notation has no syntax line; write one such as `acme.op.b32 d, a;`";
        mistakes.push(Mistake::new(message));
    }
    let of_numbers = notation.sets.extract_if(.., |set| set.is_of_numbers(&notation.lines));
    notation.facts.extend(of_numbers.map(|set| fact::of_numbers(&set)));
    notation.expand_suffixes();
    (notation, mistakes)
}

impl Notation {
    /// Each version and list of targets that it names.
    pub(crate) fn gate_options(&self) -> impl Iterator<Item = &GateOption> {
        let of_words = self.words.iter().flat_map(|word| &word.gates);
        let gates = self.gates.iter().map(|gate| &gate.value).chain(of_words);
        let boundaries = self.differences.iter().map(|difference| &difference.boundary);
        gates.flat_map(|gate| &gate.options).chain(boundaries)
    }

    fn statement(&mut self, scanner: &mut Scanner<'_>, states_effects: bool) -> Result<()> {
        if set::follows(scanner) {
            return self.set(scanner).inspect_err(|_| self.is_incomplete = true);
        }
        if let Some(word) = vendor_word(scanner) {
            self.words.push(word.inspect_err(|_| self.is_incomplete = true)?);
        } else if let Some(difference) = difference(scanner) {
            self.differences.push(difference?);
        } else if states_effects && effect::follows(scanner) {
            self.effects.push(effect::effects(scanner)?);
        } else if fact::follows(scanner) {
            let (facts, rules) = fact::facts(scanner)?;
            self.facts.extend(facts);
            self.rules.extend(rules.into_iter().map(|value| Stated { value, line: None }));
        } else if scanner.keyword("flow") {
            if self.flow.replace(flow(scanner)?).is_some() {
                return Err(scanner.fault("`flow` is given twice; keep one"));
            }
        } else if scanner.keyword("example") {
            self.examples.push(format!("{};", scanner.through_statement()));
        } else if !self.clause(scanner, None)? {
            return self.lines(scanner).inspect_err(|_| self.is_incomplete = true);
        }
        scanner.end_statement()
    }

    fn set(&mut self, scanner: &mut Scanner<'_>) -> Result<()> {
        let (set, gates) = set::definition(scanner, self.lines.len())?;
        self.gates.extend(gates.into_iter().map(|value| Stated { value, line: None }));
        self.sets.push(set);
        Ok(())
    }

    /// A syntax line, or one for each of its alternatives.
    fn lines(&mut self, scanner: &mut Scanner<'_>) -> Result<()> {
        let texts = alternatives::lines(&scanner.statement);
        if texts.len() == 1 {
            return self.line(scanner);
        }
        texts.iter().try_for_each(|text| self.line(&mut Scanner::new(text)))?;
        scanner.through_statement();
        scanner.end_statement()
    }

    fn line(&mut self, scanner: &mut Scanner<'_>) -> Result<()> {
        let number = self.lines.len();
        self.lines.push(line(scanner)?);
        while self.clause(scanner, Some(number))? {}
        if !scanner.at_line_break() || scanner.sees(";") {
            scanner.end_statement()?;
        }
        self.lines[number].is_followed_at_once = !scanner.at_line_break();
        Ok(())
    }

    /// Reads a rule or a gate, if one follows.
    fn clause(&mut self, scanner: &mut Scanner<'_>, line: Option<usize>) -> Result<bool> {
        if scanner.keyword("where") {
            self.rules.push(Stated { value: rule(scanner)?, line });
        } else if let Some(gate) = gate(scanner) {
            self.gates.push(Stated { value: gate?, line });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// After `::op = { ::fill, ::use }`, the word `.collector::op` stands for one word with each.
    fn expand_suffixes(&mut self) {
        let suffixes: Vec<Set> = self.sets.extract_if(.., |set| set.is_suffix()).collect();
        let parts =
            self.lines.iter_mut().flat_map(|line| &mut line.parts).map(|part| &mut part.choices);
        for words in parts.chain(self.sets.iter_mut().flat_map(|set| &mut set.values)) {
            suffixes.iter().for_each(|suffix| suffix.substitute(words));
        }
    }
}
