//! The ISA as JSON.

use std::collections::BTreeSet;

use ptx_instructions::{Instruction, InstructionSet};
use serde_json::Value;

use crate::harness::tool;

/// Each key at any depth, with its value.
fn entries<'a>(value: &'a Value, all: &mut Vec<(&'a str, &'a Value)>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        all.push((key, inner));
        entries(inner, all);
    }
    value.as_array().into_iter().flatten().for_each(|inner| entries(inner, all));
}

#[test]
fn every_declaration_is_there_and_names_only_its_own_fields() {
    let isa = &tool(&["syntax", "--json"], "").json()[0];
    let instructions = isa["instructions"].as_array().unwrap();
    assert!(
        instructions
            .iter()
            .map(|each| each["name"].as_str().unwrap())
            .eq(Instruction::syntax().map(|each| each.type_name()))
    );
    for instruction in instructions {
        let mut all = Vec::new();
        entries(instruction, &mut all);
        for (key, name) in all
            .into_iter()
            .filter(|(key, name)| ["modifier", "operand"].contains(key) && !name.is_null())
        {
            let fields = instruction[format!("{key}s")].as_array().unwrap();
            assert!(
                fields.iter().any(|field| field["name"] == *name),
                "{} has no {key} {name}",
                instruction["name"]
            );
        }
    }
}

#[test]
fn the_manual_describes_every_key() {
    let (isa, mut all) = (ptx_tools::export_isa::<Instruction>(), Vec::new());
    entries(&isa, &mut all);
    let page = include_str!("../../../docs/isa-export.md");
    let is_described =
        |key: &&str| page.contains(&format!("`{key}`")) || page.contains(&format!("\"{key}\""));
    assert_eq!(
        BTreeSet::from_iter(all.iter().map(|(key, _)| *key).filter(|key| !is_described(key))),
        BTreeSet::new()
    );
}

#[test]
fn format_1() {
    insta::assert_snapshot!(format!("{:#}", tool(&["syntax", "--json", "Addc"], "").json()[0]));
}
