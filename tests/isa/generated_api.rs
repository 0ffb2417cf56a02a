//! The structs and enums that the declarations generate. One more syntax line can turn a field into an
//! `Option`, and no semver tool sees that, so a change must be reviewed as a change of the snapshot.

use std::collections::BTreeSet;

use ptx_instructions::__private::{Declaration, Member};
use ptx_instructions::Instruction;

/// The variant of `Instruction`, the struct's fields in order, and the parameters of `new`.
fn struct_line(declaration: &Declaration) -> String {
    let modifiers = declaration.modifiers.iter().map(|each| (each.name, each.ty, each.required));
    let operands = declaration.operands.iter().map(|each| (each.name, each.ty, each.required));
    let (mut fields, mut parameters) = (Vec::new(), Vec::new());
    for (name, ty, required) in modifiers.chain(operands) {
        if required {
            parameters.push(name);
        }
        if required || ty == "bool" {
            fields.push(format!("{name}: {ty}"));
        } else {
            fields.push(format!("{name}: Option<{ty}>"));
        }
    }
    let example: Instruction = declaration.examples[0].parse().unwrap();
    let debug = format!("{example:?}");
    let (variant, _) = debug.split_once('(').unwrap();
    let (name, fields, parameters) = (declaration.name, fields.join(", "), parameters.join(", "));
    format!("{variant}({name} {{ {fields} }}) new({parameters})")
}

#[test]
fn structs_and_enums() {
    let (mut structs, mut enums) = (BTreeSet::new(), BTreeSet::new());
    for entry in &Instruction::__set().index().entries {
        structs.insert(struct_line(entry.declaration));
        // A variant's name follows from its word, and its discriminant from its position.
        for field in entry.declaration.modifiers.iter().filter(|field| !field.flag) {
            enums.insert(format!("enum {} {}", field.ty, field.words.join(" ")));
        }
    }
    let lines: Vec<String> = structs.into_iter().chain(enums).collect();
    insta::assert_snapshot!(lines.join("\n"));
}
