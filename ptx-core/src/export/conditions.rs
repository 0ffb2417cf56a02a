//! Conditions, rules and gates.

use crate::declaration::table::{
    Condition, Difference, FormGate, Gate, GateOption, ModifierField, OperandField, Quality, Range,
    Rule, Test, Word,
};
use serde_json::{Value, json};

/// The fields that a declaration's tables refer to by number. JSON has their names.
#[derive(Clone, Copy, Default)]
pub(super) struct FieldNames {
    pub(super) modifiers: &'static [ModifierField],
    pub(super) operands: &'static [OperandField],
}

impl FieldNames {
    pub(super) fn modifier(self, field: u8) -> &'static str {
        self.modifiers[usize::from(field)].name
    }

    pub(super) fn operand(self, field: u8) -> &'static str {
        self.operands[usize::from(field)].name
    }

    pub(super) fn word(self, word: Word) -> Value {
        match word {
            Word::Literal(word) => json!(word),
            Word::Field(field) => json!({ "modifier": self.modifier(field) }),
        }
    }

    pub(super) fn condition(self, condition: &Condition) -> Value {
        let each =
            |parts: &[Condition]| Value::from_iter(parts.iter().map(|part| self.condition(part)));
        match *condition {
            Condition::True => json!(true),
            Condition::Has(field) => json!({ "modifier": self.modifier(field) }),
            Condition::In(field, words) => json!({ "modifier": self.modifier(field), "in": words }),
            Condition::Same(field, other) => {
                json!({ "modifier": self.modifier(field), "same_as": self.modifier(other) })
            }
            Condition::Operand(field) => json!({ "operand": self.operand(field) }),
            Condition::Within(field, within) => {
                json!({ "operand": self.operand(field), "in": ranges(within) })
            }
            Condition::Is(field, is) => {
                json!({ "operand": self.operand(field), "is": quality(is) })
            }
            Condition::IndependentTextures => {
                json!({ "option": crate::TargetOption::TexmodeIndependent.word() })
            }
            Condition::Not(inner) => json!({ "not": self.condition(inner) }),
            Condition::All(parts) => json!({ "all": each(parts) }),
            Condition::Any(parts) => json!({ "any": each(parts) }),
        }
    }

    pub(super) fn rule(self, Rule { line, test }: &Rule) -> Value {
        let (kind, of) = match test {
            Test::Always(only) => ("always", json!([self.condition(only)])),
            Test::Needs(a, b) => ("needs", json!([a, b].map(|each| self.condition(each)))),
            Test::Excludes(a, b) => ("excludes", json!([a, b].map(|each| self.condition(each)))),
            Test::Iff(a, b) => ("iff", json!([a, b].map(|each| self.condition(each)))),
            Test::Uniform(field) => ("uniform", json!([{ "modifier": self.modifier(*field) }])),
            Test::Call(_) => ("computed", json!([])),
        };
        json!({ "line": line, "kind": kind, "of": of })
    }

    pub(super) fn difference(self, difference: &Difference) -> Value {
        json!({
            "kind": if difference.only_limits { "limited" } else { "differs" },
            "version": difference.boundary.version.map(|version| version.to_string()),
            "targets": difference.boundary.targets,
            "when": self.condition(&difference.when),
            "text": difference.text,
        })
    }

    pub(super) fn gate(self, FormGate { line, when, gate }: &FormGate) -> Value {
        let option = |option: &GateOption| {
            json!({
                "version": option.version.map(|version| version.to_string()),
                "targets": option.targets,
            })
        };
        json!({
            "line": line,
            "when": self.condition(when),
            "kind": if gate.removed { "until" } else { "since" },
            "any": gate.options.iter().map(option).collect::<Value>(),
        })
    }
}

/// In the shape of an instruction's.
pub(super) fn gates(gates: &[Gate]) -> Value {
    let gate = |gate: &Gate| {
        FieldNames::default().gate(&FormGate { line: None, when: Condition::True, gate: *gate })
    };
    gates.iter().map(gate).collect()
}

pub(super) fn ranges(ranges: &[Range]) -> Value {
    ranges
        .iter()
        .map(|Range(first, last, step)| json!({ "first": first, "last": last, "step": step }))
        .collect()
}

fn quality(quality: Quality) -> &'static str {
    match quality {
        Quality::Constant => "constant",
        Quality::Vector => "vector",
        Quality::Sink => "sink",
        Quality::Negated => "negated",
        Quality::Selected => "selected",
        Quality::Unified => "unified",
        Quality::Register => "register",
        Quality::Variable => "variable",
        Quality::VectorRegister => "vector-register",
        Quality::Function => "function",
        Quality::Kernel => "kernel",
        Quality::Type(word) => word,
    }
}
