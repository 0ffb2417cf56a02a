//! The directives and special registers of a set, NVIDIA's and a vendor's alike.

use ptx_instructions::__private::{
    DIRECTIVES, Gate, Home, SPECIAL_REGISTERS, SpecialRegister, Standing,
};
use ptx_instructions::{InstructionSet, Modifier, Version};
use serde::Serialize;
use serde_json::{Value, json};

use super::conditions::FieldNames;

#[derive(Serialize)]
pub struct Directive {
    pub name: &'static str,
    pub syntax: String,
    pub places: Vec<&'static str>,
    pub gates: Value,
}

#[derive(Serialize)]
pub struct Register {
    #[serde(skip)]
    pub declared: &'static SpecialRegister,
    pub name: &'static str,
    pub count: Option<u32>,
    #[serde(rename = "type")]
    pub ty: &'static str,
    pub vector: bool,
    pub divergent: bool,
    pub volatile: bool,
    pub gates: Value,
}

pub fn directives<I: InstructionSet>() -> impl Iterator<Item = Directive> {
    let own = I::__set().index().directives.iter().map(|each| {
        let places = each.places.iter().map(|place| match place {
            Standing::Module => "module",
            Standing::Kernel => "kernel",
            Standing::Func => "func",
            Standing::Body => "body",
        });
        Directive {
            name: each.word,
            syntax: each.line.to_owned(),
            places: places.collect(),
            gates: own_gates(each.gates),
        }
    });
    own.chain(DIRECTIVES.iter().map(|each| {
        let places = match each.home {
            Home::Module => vec!["module"],
            Home::Body | Home::Labelled => vec!["body"],
            Home::Either => vec!["module", "body"],
            Home::Signature => vec!["signature"],
            Home::Inner => vec!["declaration"],
        };
        let label = if each.home == Home::Labelled { "label: " } else { "" };
        let syntax = format!("{label}{} {}", each.word, each.syntax).trim_end().to_owned();
        Directive { name: each.word, syntax, places, gates: gates(each.since, each.sm, each.until) }
    }))
}

pub fn registers<I: InstructionSet>() -> impl Iterator<Item = Register> {
    let own =
        I::__set().index().registers.iter().map(|each| (&each.register, own_gates(each.gates)));
    own.chain(SPECIAL_REGISTERS.iter().map(|each| (each, gates(each.since, each.sm, None)))).map(
        |(declared, gates)| {
            let SpecialRegister { name, count, ty, vector, divergent, volatile, .. } = *declared;
            Register { declared, name, count, ty: ty.word(), vector, divergent, volatile, gates }
        },
    )
}

fn own_gates(gates: &[Gate]) -> Value {
    FieldNames::default().gates(gates)
}

/// In the shape of an instruction's.
fn gates(since: Version, sm: u32, until: Option<Version>) -> Value {
    let gate = |kind: &str, version: Version, target: Option<String>| json!({ "line": null, "when": true, "kind": kind, "any": [{ "version": version.to_string(), "targets": target.as_slice() }] });
    let target = (sm > 10).then(|| format!("sm_{sm}"));
    [gate("since", since, target)]
        .into_iter()
        .chain(until.map(|until| gate("until", until, None)))
        .collect()
}
