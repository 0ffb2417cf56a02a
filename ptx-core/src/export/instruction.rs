//! One declaration.

use crate::Syntax;
use crate::declaration::table::{Declaration, Holds, Line, Piece, Shape, Slot};
use serde_json::{Value, json};

use super::conditions::FieldNames;
use super::facts::lowercase;

pub(super) fn instruction(syntax: Syntax, declaration: &Declaration) -> Value {
    let Declaration { modifiers, operands, lines, facts, rules, gates, effects, .. } = *declaration;
    let names = FieldNames { modifiers, operands };
    json!({
        "name": syntax.type_name(),
        "mnemonics": syntax.mnemonics(),
        "notation": syntax.to_string(),
        "examples": syntax.examples(),
        "modifiers": Value::from_iter(modifiers.iter().map(|each| json!({ "name": each.name, "words": each.words, "required": each.required }))),
        "operands": Value::from_iter(operands.iter().map(|each| json!({ "name": each.name, "label": each.label, "required": each.required }))),
        "lines": Value::from_iter(lines.iter().map(|each| line(each, declaration, names))),
        "facts": Value::from_iter(facts.iter().map(|each| names.fact(each))),
        "rules": Value::from_iter(rules.iter().map(|each| names.rule(each))),
        "gates": gates.iter().map(|each| names.gate(each)).collect::<Value>(),
        "effects": (!effects.is_empty()).then(|| Value::from_iter(effects.iter().map(|each| names.effect(each)))),
        "differences": Value::from_iter(declaration.differences.iter().map(|each| names.difference(each))),
        "flow": lowercase(declaration.flow),
        "falls_through": declaration.falls_through,
    })
}

fn line(line: &Line, declaration: &Declaration, names: FieldNames) -> Value {
    let slot = |slot: &Slot| json!({ "modifier": slot.field.map(|field| names.modifier(field)), "words": declaration.words_of(slot), "group": number(slot.group) });
    json!({
        "text": line.text,
        "name_length": line.name_length,
        "head": Value::from_iter(line.slots.iter().map(slot)),
        "operands": Value::from_iter(line.pieces.iter().map(|each| piece(each, names))),
    })
}

fn piece(piece: &Piece, names: FieldNames) -> Value {
    let (operand, literal) = match piece.holds {
        Holds::Field(field) => (Some(names.operand(field)), None),
        Holds::Sink => (None, Some("_".to_owned())),
        Holds::Integer(value) => (None, Some(value.to_string())),
    };
    let shape = match piece.shape {
        Shape::Value => "value",
        Shape::Address => "address",
        Shape::List => "list",
    };
    let affixes = [(piece.not, "!"), (piece.minus, "-"), (piece.unified, ".unified")]
        .into_iter()
        .filter_map(|(allowed, affix)| allowed.then_some(affix));
    json!({
        "operand": operand,
        "literal": literal,
        "shape": shape,
        "groups": Value::from_iter((0..u16::BITS).filter(|group| piece.groups >> group & 1 == 1)),
        "piped": piece.piped,
        "bracket": number(piece.bracket),
        "brace": number(piece.brace),
        "destination": piece.destination,
        "affixes": Value::from_iter(affixes),
        "selectors": piece.selectors,
        "needs_selector": piece.needs_selector,
    })
}

/// The tables write 0 for none.
fn number(number: u8) -> Option<u8> {
    Some(number).filter(|number| *number > 0)
}
