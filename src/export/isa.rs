//! The whole document.

use ptx_instructions::__private::{StandIn, TARGETS};
use ptx_instructions::{InstructionSet, Modifier, Syntax, Type, Version};
use serde_json::{Value, json};

use super::conditions::FieldNames;
use super::instruction::instruction;
use super::words::{Directive, Register, directives, registers};

/// It goes up when a key is removed or changes its meaning.
const FORMAT: u32 = 1;

/// All that the set `I` declares: lines, sets, operand facts, rules, gates and effects, with the directives, special
/// registers, types and targets. The manual's page on the ISA as JSON gives the shape.
///
/// ```
/// let isa = ptx_tools::export_isa::<ptx_instructions::Instruction>();
/// assert!(isa["instructions"].as_array().unwrap().iter().any(|each| each["name"] == "Ld"));
/// ```
pub fn export_isa<I: InstructionSet>() -> Value {
    let index = I::__set().index();
    let mut isa =
        export_some::<I>(&|_| true, directives::<I>().collect(), registers::<I>().collect());
    let standard = TARGETS
        .iter()
        .map(|(name, since)| json!({ "name": name, "since": since.to_string(), "includes": [] }));
    isa["targets"] = standard
        .chain(
            index
                .targets
                .iter()
                .map(|own| json!({ "name": own.name, "since": null, "includes": own.includes })),
        )
        .collect();
    isa["types"] = Type::WORDS
        .iter()
        .map(|word| json!({ "name": word, "bits": Type::from_word(word).map(Type::bits) }))
        .collect();
    let mut words = index.words.clone();
    words.sort_by_key(|own| own.word);
    words.dedup_by_key(|own| own.word);
    isa["vendor_words"] = Value::from_iter(words.iter().map(|own| {
        let (kind, stand_in) = match own.stand_in {
            StandIn::Type(ty) => ("type", ty.word()),
            StandIn::Space(space) => ("space", space.word()),
        };
        json!({ "name": own.word, "kind": kind, "stand_in": stand_in, "gates": FieldNames::default().gates(own.gates) })
    }));
    isa
}

pub fn export_some<I: InstructionSet>(
    is_wanted: &dyn Fn(&Syntax) -> bool,
    directives: Vec<Directive>,
    registers: Vec<Register>,
) -> Value {
    let declared =
        I::syntax().zip(&I::__set().index().entries).filter(|(syntax, _)| is_wanted(syntax));
    json!({
        "format": FORMAT,
        "isa": Version::LATEST.to_string(),
        "instructions": Value::from_iter(declared.map(|(syntax, entry)| instruction(syntax, entry.declaration))),
        "directives": directives,
        "special_registers": registers,
    })
}
