//! The roles in NVIDIA's declarations, against the semantics in the ISA manual.

use std::collections::BTreeMap;

use ptx_instructions::__private::{
    Condition, Declaration, FactItem, Holds, Keyword, Member, Shape,
};
use ptx_instructions::{Instruction, InstructionSet, Role, overlaps};

fn declarations() -> impl Iterator<Item = &'static Declaration> {
    Instruction::__set().index().entries.iter().map(|entry| entry.declaration)
}

/// What the facts say about a field, each with whether it holds for every form.
fn facts(declaration: &Declaration, field: usize) -> impl Iterator<Item = (&FactItem, bool)> {
    let facts = declaration.facts.iter().filter(move |fact| fact.operands >> field & 1 != 0);
    facts
        .flat_map(|fact| fact.items.iter().map(|item| (item, matches!(fact.when, Condition::True))))
}

/// Every role that some form gives a field, and every access to the memory behind it.
fn effects(declaration: &Declaration, field: usize) -> Vec<String> {
    let pieces = declaration.lines.iter().flat_map(|line| line.pieces);
    let pieces = pieces.filter(|piece| piece.holds == Holds::Field(field as u8));
    let mut roles: Vec<_> =
        pieces.map(|piece| if piece.destination { Role::Write } else { Role::Read }).collect();
    let mut accesses = Vec::new();
    for (item, always) in facts(declaration, field) {
        match *item {
            FactItem::Role(role) if always => roles = vec![role],
            FactItem::Role(role) => roles.push(role),
            FactItem::Keyword(
                Keyword::Const | Keyword::Label | Keyword::Callee | Keyword::Metadata,
            ) if always => roles = vec![Role::Read],
            FactItem::Access(access) => accesses.push(format!("{access:?}")),
            _ => {}
        }
    }
    let mut effects = accesses;
    if effects.is_empty() {
        effects.extend(roles.iter().map(|role| format!("{role:?}")));
    }
    effects.sort();
    effects.dedup();
    effects
}

#[test]
fn every_operand_has_facts_and_every_address_a_memory() {
    let mut bare = Vec::new();
    for declaration in declarations() {
        for piece in declaration.lines.iter().flat_map(|line| line.pieces) {
            let Holds::Field(field) = piece.holds else { continue };
            let mut items = facts(declaration, field.into()).map(|(item, _)| item);
            let described = match piece.shape {
                Shape::Address => {
                    items.any(|item| matches!(item, FactItem::Space(_) | FactItem::Memory(_)))
                }
                Shape::Value => items.next().is_some(),
                // The arguments of a call take their types from the callee.
                Shape::List => true,
            };
            if !described {
                bare.push((declaration.name, declaration.operands[usize::from(field)].name));
            }
        }
    }
    assert_eq!(bare, []);
}

/// An instruction that is not listed writes its first operand, reads the rest, and touches no memory.
#[test]
fn roles_are_those_of_the_manual() {
    let mut found = BTreeMap::new();
    for declaration in declarations().filter(|declaration| !declaration.operands.is_empty()) {
        let fields = declaration.operands.iter().enumerate();
        let fields =
            fields.map(|(index, field)| (index, field.name, effects(declaration, index).join("|")));
        let notable: Vec<_> = fields.filter(|(.., effects)| effects != "Read").collect();
        if !matches!(&notable[..], [(0, _, effects)] if effects == "Write") {
            let words = notable
                .iter()
                .map(|(_, name, effects)| format!(" {name}={}", effects.to_lowercase()));
            found.insert(
                declaration.name,
                format!("{}:{}", declaration.name, words.collect::<String>()),
            );
        }
    }
    let expected: Vec<_> =
        include_str!("roles.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let missing: Vec<_> =
        expected.iter().filter(|line| !found.values().any(|found| found == *line)).collect();
    let extra: Vec<_> = found.values().filter(|line| !expected.contains(&line.as_str())).collect();
    assert!(missing.is_empty() && extra.is_empty(), "expected {missing:#?}\nfound {extra:#?}");
}

#[test]
fn every_example_reports_each_of_its_operands() {
    let examples: Vec<_> = Instruction::syntax().flat_map(|syntax| syntax.examples()).collect();
    assert!(examples.len() >= 204);
    for example in examples {
        let instruction: Instruction = example.parse().unwrap();
        let is_register = |word: &&str| word.starts_with('%');
        let words = example.split(|c: char| !c.is_ascii_alphanumeric() && !"%_$".contains(c));
        let used: Vec<_> = instruction.reads().chain(instruction.writes()).collect();
        assert!(
            words.filter(is_register).all(|word| used.iter().any(|name| name == word)),
            "{example}"
        );
    }
}

#[test]
fn no_two_standard_declarations_overlap() {
    assert_eq!(
        overlaps::<Instruction>().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [""; 0]
    );
}
