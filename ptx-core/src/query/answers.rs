//! The answers behind `InstructionSet`, for an instruction without its type.

use super::argument::{Argument, arguments};
use super::effects::Effects;
use super::facts::Purpose;
use super::profile::Profile;
use crate::declaration::set::Set;
use crate::declaration::table::Words;
use crate::declaration::{Flow, Node, Role};
use crate::isa::Type;
use crate::resolve::{Names, Symbol};
use crate::tree::{Name, Operand};

/// The opcode, then the modifiers.
pub(super) fn words(node: Node<'_>) -> impl Iterator<Item = &str> {
    let (profile, head) = match node {
        Node::Declared(node) => (Some(Profile::of(node)), ""),
        Node::Unknown(unknown) => (None, unknown.head()),
    };
    let declared = (0..).map_while(move |index| profile.as_ref()?.words.get(index).copied());
    declared.chain(crate::lexer::words(head).map(str::trim_end))
}

pub(super) fn mnemonic(node: Node<'_>) -> String {
    let length = match node {
        Node::Declared(node) => Profile::of(node).name_length,
        Node::Unknown(_) => 1,
    };
    words(node).take(length).collect()
}

/// The word in the first modifier field whose type has these words.
pub(super) fn word_of_type(node: Node<'_>, ty: Words) -> Option<&'static str> {
    let Node::Declared(node) = node else { return None };
    let (declaration, (values, _)) = (node.declaration(), node.key());
    let fields =
        (0..).zip(declaration.modifiers).filter(|(_, field)| !field.flag && field.words == ty);
    let held: Vec<&str> =
        fields.filter_map(|(field, _)| declaration.word(&values, field)).collect();
    Profile::of(node).words.iter().copied().find(|word| held.contains(word))
}

/// The first type that the head gives an operand of such a role, or else the type of the first of them.
pub(super) fn type_of(node: Node<'_>, wanted: fn(Role) -> bool) -> Option<Type> {
    let operands = || arguments(node).filter(|argument| wanted(argument.role()));
    let named = operands().find_map(|argument| argument.facts.named_type);
    named.or_else(|| operands().next()?.ty())
}

pub(super) fn reads(node: Node<'_>) -> Vec<Name> {
    read_by(arguments(node))
}

pub(super) fn divergence_sources(node: Node<'_>) -> Vec<Name> {
    read_by(arguments(node).filter(|argument| !argument.facts.pooled))
}

fn read_by<'a>(arguments: impl Iterator<Item = Argument<'a>>) -> Vec<Name> {
    let mut names = Vec::new();
    for argument in arguments {
        match argument.facts.purpose {
            Purpose::Jump | Purpose::Reference => {}
            _ if argument.role().reads() => {
                argument.each_name(&mut |name| names.push(name.clone()))
            }
            // What is written to `v.x` leaves the rest of `v` as it was. A video selector merges another operand.
            _ => names.extend(elements(&argument).iter().filter_map(|element| match element {
                Operand::Component(part) if part.lane().is_some() => Some(part.register.clone()),
                _ => None,
            })),
        }
    }
    names
}

pub(crate) fn writes(node: Node<'_>) -> Vec<Name> {
    names_in(arguments(node).filter(|argument| argument.role().writes()))
}

pub(super) fn held(node: Node<'_>) -> Vec<Name> {
    let unstated = !stated_effects(node).is_stated();
    names_in(arguments(node).filter(|argument| unstated || argument.facts.held))
}

fn names_in<'a>(arguments: impl Iterator<Item = Argument<'a>>) -> Vec<Name> {
    let mut names = Vec::new();
    for argument in arguments {
        argument.each_name(&mut |name| names.push(name.clone()));
    }
    names
}

fn stated_effects(node: Node<'_>) -> Effects {
    match node {
        Node::Declared(node) => Profile::of(node).effects,
        Node::Unknown(_) => Effects::UNKNOWN,
    }
}

/// Those of the declaration, and of the special registers in the operands and the guard.
pub(super) fn effects(node: Node<'_>, guard: Option<&Name>, set: &'static Set) -> Effects {
    let (mut effects, vendor) = (stated_effects(node), &set.index().registers);
    if let Node::Declared(node) = node {
        let fields = 0..node.declaration().operands.len() as u8;
        for operand in fields.filter_map(|field| node.get(field)) {
            operand.each_name(&mut |name| effects.read(name, vendor));
        }
    }
    if let Some(predicate) = guard {
        effects.read(predicate, vendor);
    }
    effects
}

pub(super) fn registers<'r>(
    used: impl Iterator<Item = Name>,
    names: Names<'r>,
) -> impl Iterator<Item = Symbol<'r>> {
    used.filter_map(move |name| names.lookup(&name)).filter(|symbol| symbol.is_register())
}

fn elements(operand: &Operand) -> &[Operand] {
    match operand {
        Operand::Vector(vector) => &vector.elements,
        Operand::List(list) => &list.elements,
        _ => std::slice::from_ref(operand),
    }
}

pub(super) fn flow(node: Node<'_>) -> Flow {
    match node {
        Node::Declared(node) => node.declaration().flow,
        Node::Unknown(_) => Flow::Unknown,
    }
}

pub(super) fn targets(node: Node<'_>) -> impl Iterator<Item = Name> {
    let leaves = matches!(flow(node), Flow::Branch | Flow::Call | Flow::Unknown);
    let with = move |wanted: fn(Purpose) -> bool| {
        let arguments = leaves.then(|| arguments(node)).into_iter().flatten();
        arguments.filter(move |argument: &Argument<'_>| wanted(argument.facts.purpose))
    };
    let stated: fn(Purpose) -> bool = |purpose| matches!(purpose, Purpose::Jump | Purpose::Callee);
    let wanted =
        if with(stated).next().is_some() { stated } else { |purpose| purpose == Purpose::Unstated };
    with(wanted).filter_map(|argument| argument.as_name().cloned())
}
