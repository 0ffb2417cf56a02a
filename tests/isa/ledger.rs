//! The generated API may only grow. One more syntax line can turn a field into an `Option`, and no
//! semver tool sees that, so `ledger.txt` records every variant, field, constructor and value.
//!
//! `LEDGER=append cargo test --test isa ledger` adds what is new. Nothing removes a line.

use std::collections::BTreeSet;
use std::{env, fs};

use ptx_instructions::__private::Member;
use ptx_instructions::{Instruction, InstructionSet, ptx};

fn entries<I: InstructionSet>() -> BTreeSet<String> {
    let mut entries = BTreeSet::new();
    for declaration in <I as Member>::__set().index().entries.iter().map(|entry| entry.declaration)
    {
        let owner = declaration.name;
        let modifiers =
            declaration.modifiers.iter().map(|field| (field.name, field.ty, field.required));
        let fields = modifiers
            .chain(declaration.operands.iter().map(|field| (field.name, field.ty, field.required)));
        let mut parameters = Vec::new();
        for (name, ty, required) in fields {
            entries.insert(if required || ty == "bool" {
                format!("{owner}.{name}: {ty}")
            } else {
                format!("{owner}.{name}: Option<{ty}>")
            });
            parameters.extend(required.then_some(name));
        }
        entries.insert(format!("{owner}::new({})", parameters.join(", ")));
        // A variant's name follows from its word, and its discriminant from its position.
        for field in declaration.modifiers.iter().filter(|field| !field.flag) {
            entries.extend(
                field
                    .words
                    .iter()
                    .enumerate()
                    .map(|(position, word)| format!("{}[{position}] = {word}", field.ty)),
            );
        }
        // The variant of the set that holds the struct.
        let parsed = declaration
            .examples
            .first()
            .map(|example| ptx_instructions::Parser::new(example).parse::<I>().unwrap());
        entries.extend(parsed.iter().map(|parsed| {
            format!("{} holds {owner}", format!("{parsed:?}").split(['(', ' ']).next().unwrap())
        }));
    }
    entries
}

#[test]
fn ledger_only_grows() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/isa/ledger.txt");
    let recorded: BTreeSet<String> =
        fs::read_to_string(path).unwrap().lines().map(str::to_owned).collect();
    let current = entries::<Instruction>();
    let gone: Vec<&String> = recorded.difference(&current).collect();
    assert!(gone.is_empty(), "these changed or went, which breaks users' programs: {gone:#?}");
    let new: Vec<&String> = current.difference(&recorded).collect();
    if env::var("LEDGER").is_ok_and(|mode| mode == "append") {
        fs::write(path, current.iter().map(|entry| format!("{entry}\n")).collect::<String>())
            .unwrap();
    } else {
        assert!(new.is_empty(), "record these with LEDGER=append: {new:#?}");
    }
}

mod released {
    #[super::ptx("acme.op.mode d, a; .mode = { .x };")]
    pub struct Op;
}

#[test]
fn a_new_modifier_value_and_optional_operand_only_add_entries() {
    #[ptx("acme.op{.sat}.mode d, a{, b}; .mode = { .x, .y };")]
    struct Op;
    let (old, new) = (entries::<released::Op>(), entries::<Op>());
    assert!(old.is_subset(&new));
    assert_eq!(
        new.difference(&old).collect::<Vec<_>>(),
        ["Op.b: Option<Operand>", "Op.sat: bool", "OpMode[1] = .y"]
    );
}

#[test]
fn a_form_without_a_required_field_or_a_reordered_set_removes_entries() {
    #[ptx("acme.op.mode d, a; acme.op.mode d; .mode = { .y, .x };")]
    struct Op;
    let (old, new) = (entries::<released::Op>(), entries::<Op>());
    assert_eq!(
        old.difference(&new).collect::<Vec<_>>(),
        ["Op.a: Operand", "Op::new(mode, d, a)", "OpMode[0] = .x"]
    );
}
