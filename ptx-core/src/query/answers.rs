//! The answers behind `InstructionSet`, for an instruction without its type.

use super::argument::{Argument, arguments};
use super::profile::{Profile, Purpose};
use crate::declaration::{Flow, Node};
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

pub(super) fn reads(node: Node<'_>) -> Vec<Name> {
    let mut names = Vec::new();
    for argument in arguments(node) {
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
    let mut names = Vec::new();
    for argument in arguments(node).filter(|argument| argument.role().writes()) {
        argument.each_name(&mut |name| names.push(name.clone()));
    }
    names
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
