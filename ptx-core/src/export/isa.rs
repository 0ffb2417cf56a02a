//! The whole document.

use serde_json::{Value, json};

use super::conditions::gates;
use super::facts::lowercase;
use super::instruction::instruction;
use crate::InstructionSet;
use crate::declaration::directives::table::{DirectiveTable, Standing};
use crate::declaration::table::{StandIn, VendorWord};
use crate::isa::architecture::KNOWN;
use crate::isa::special::SpecialRegister;
use crate::isa::{Modifier, Type, Version};

/// It goes up when a key is removed or changes its meaning.
const FORMAT: u32 = 1;

/// All that the set `I` declares: lines, sets, operand facts, rules, gates and effects, with the directives, special
/// registers, types and targets. The manual's page on the ISA as JSON gives the shape.
///
/// ```
/// let isa = ptx_instructions::export_isa::<ptx_instructions::Instruction>();
/// assert!(isa["instructions"].as_array().unwrap().iter().any(|each| each["name"] == "Ld"));
/// ```
pub fn export_isa<I: InstructionSet>() -> Value {
    let index = I::__set().index();
    let standard = KNOWN
        .iter()
        .map(|(name, since)| json!({ "name": name, "since": since.to_string(), "includes": [] }));
    let vendors = index
        .targets
        .iter()
        .map(|own| json!({ "name": own.name, "since": null, "includes": own.includes }));
    let types = Type::WORDS
        .iter()
        .map(|word| json!({ "name": word, "bits": Type::from_word(word).map(Type::bits) }));
    let mut words = index.words.clone();
    words.sort_by_key(|own| own.word);
    words.dedup_by_key(|own| own.word);
    json!({
        "format": FORMAT,
        "isa": Version::LATEST.to_string(),
        "instructions": I::syntax().map(|syntax| instruction(syntax, syntax.0)).collect::<Value>(),
        "directives": index.all_directives().map(directive).collect::<Value>(),
        "special_registers": index.special_registers().map(register).collect::<Value>(),
        "targets": standard.chain(vendors).collect::<Value>(),
        "types": types.collect::<Value>(),
        "vendor_words": words.into_iter().map(vendor_word).collect::<Value>(),
    })
}

fn directive(table: &DirectiveTable) -> Value {
    let place = |place: &Standing| {
        lowercase(if *place == Standing::Labelled { Standing::Body } else { *place })
    };
    json!({
        "name": table.word,
        "syntax": table.line(),
        "places": table.places.iter().map(place).collect::<Value>(),
        "gates": gates(table.gates),
    })
}

fn register(register: &SpecialRegister) -> Value {
    json!({
        "name": register.name,
        "count": register.count,
        "type": register.ty.word(),
        "vector": register.vector,
        "divergent": register.divergent,
        "volatile": register.volatile,
        "gates": gates(register.gates),
    })
}

fn vendor_word(own: &VendorWord) -> Value {
    let (kind, stand_in) = match own.stand_in {
        StandIn::Type(ty) => ("type", ty.word()),
        StandIn::Space(space) => ("space", space.word()),
    };
    json!({ "name": own.word, "kind": kind, "stand_in": stand_in, "gates": gates(own.gates) })
}
