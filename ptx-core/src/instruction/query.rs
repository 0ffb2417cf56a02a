//! The answers behind [`InstructionSet`](super::InstructionSet), compiled once for all sets.

use super::argument::{Argument, arguments};
use super::profile::{Profile, Purpose};
use crate::declaration::Node;
use crate::declaration::table::Bytes;
use crate::lexer;
use crate::{Address, Flow, MemoryAccess, Name, Names, Operand, Spanned, Symbol};

/// The opcode, then the modifiers.
pub(super) fn words(node: Node<'_>) -> impl Iterator<Item = &str> {
    let (profile, head) = match node {
        Node::Declared(node) => (Some(Profile::of(node)), ""),
        Node::Unknown(unknown) => (None, unknown.head()),
    };
    let declared = (0..).map_while(move |index| profile.as_ref()?.words.get(index).copied());
    declared.chain(lexer::words(head).map(str::trim_end))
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

pub(super) fn writes(node: Node<'_>) -> Vec<Name> {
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

pub(super) fn memory_accesses(node: Node<'_>) -> impl Iterator<Item = MemoryAccess> {
    arguments(node).filter_map(move |argument| {
        let (kind, memory) = argument.facts.access?;
        let (bytes, size) = match (argument.facts.bytes, node) {
            (Some(Bytes::Fixed(bytes)), _) => (Some(bytes.into()), None),
            (Some(Bytes::Operand(field)), Node::Declared(node)) => {
                let size = node.get(field).map(|size| size.into_owned());
                (size.as_ref().and_then(|size| size.as_integer()?.try_into().ok()), size)
            }
            _ => (None, None),
        };
        Some(MemoryAccess { kind, memory, address: address(&argument), bytes, size })
    })
}

fn address(operand: &Operand) -> Address {
    let (base, offset) = match operand {
        Operand::Address(address) => return (**address).clone(),
        Operand::Offset(sum) => (Some(sum.base.clone()), Some(sum.offset.clone())),
        Operand::Constant(offset) => (None, Some(offset.clone())),
        _ => (operand.names().next().cloned(), None),
    };
    Address { array: None, base, offset, unified: false, span: operand.span() }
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
