//! The answers behind `InstructionSet`, for an instruction without its type.

use super::argument::{Argument, arguments, arguments_where};
use super::effects::Effects;
use super::facts::{Facts, Purpose};
use super::profile::Profile;
use crate::declaration::operand_type::Held;
use crate::declaration::sets::index::Set;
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
    declared.chain(crate::text::words(head).map(str::trim_end))
}

pub(super) fn mnemonic(node: Node<'_>) -> String {
    let length = match node {
        Node::Declared(node) => Profile::of(node).name_length,
        Node::Unknown(_) => 1,
    };
    words(node).take(length).collect()
}

/// The first modifier among the words of a type, unless a field of another type holds it.
pub(super) fn word_of_type(node: Node<'_>, ty: Words) -> Option<&str> {
    let mut others = Vec::new();
    if let Node::Declared(node) = node {
        let (declaration, (values, _)) = (node.declaration(), node.key());
        let fields =
            (0..).zip(declaration.modifiers).filter(|(_, field)| !field.flag && field.words != ty);
        others.extend(fields.filter_map(|(field, _)| declaration.word(&values, field)));
    }
    words(node).skip(1).filter(|word| ty.contains(word)).find(|word| {
        others.iter().position(|other| other == word).map(|at| others.swap_remove(at)).is_none()
    })
}

/// The first type that the head gives an operand of such a role, or else the type of the first of them.
pub(super) fn type_of(node: Node<'_>, wanted: fn(Role) -> bool) -> Option<Type> {
    let operands = || arguments(node).filter(|argument| wanted(argument.role()));
    let named = operands().find_map(|argument| argument.facts.named_type);
    named.or_else(|| operands().next()?.ty())
}

type Visit<'v> = &'v mut dyn FnMut(&Name);

fn names_of(each: impl FnOnce(Visit<'_>)) -> Vec<Name> {
    let mut names = Vec::new();
    each(&mut |name| names.push(name.clone()));
    names
}

fn registers_of<'r>(each: impl FnOnce(Visit<'_>), names: Names<'r>) -> Vec<Symbol<'r>> {
    let mut registers = Vec::new();
    each(&mut |name| {
        if let Some(register) = names.lookup(name).filter(|symbol| symbol.is_register()) {
            registers.push(register);
        }
    });
    registers
}

pub(super) fn reads(node: Node<'_>) -> Vec<Name> {
    names_of(|visit| each_read(node, true, visit))
}

pub(super) fn divergence_sources(node: Node<'_>) -> Vec<Name> {
    names_of(|visit| each_read(node, false, visit))
}

pub(super) fn registers_read<'r>(
    node: Node<'_>,
    guard: Option<&Name>,
    names: Names<'r>,
) -> Vec<Symbol<'r>> {
    let each = |visit: Visit<'_>| {
        guard.into_iter().for_each(&mut *visit);
        each_read(node, true, visit);
    };
    registers_of(each, names)
}

fn each_read(node: Node<'_>, with_pooled: bool, visit: Visit<'_>) {
    let wanted = |facts: &Facts| {
        !matches!(facts.purpose, Purpose::Jump | Purpose::Reference)
            && (with_pooled || !facts.pooled)
    };
    arguments_where(node, wanted).for_each(|argument| {
        if let Operand::Tokens(tokens) = argument.operand() {
            return tokens
                .uses(argument.role())
                .filter(|each| each.role.reads())
                .for_each(|each| visit(each.name));
        }
        if argument.role().reads() {
            return argument.each_name(&mut |name| visit(name));
        }
        // What is written to `v.x` leaves the rest of `v` as it was. A video selector merges another operand.
        for element in elements(&argument) {
            if let Operand::Component(part) = element
                && part.lane().is_some()
            {
                visit(&part.register);
            }
        }
    });
}

pub(crate) fn writes(node: Node<'_>) -> Vec<Name> {
    names_of(|visit| each_written(node, visit))
}

pub(super) fn registers_written<'r>(node: Node<'_>, names: Names<'r>) -> Vec<Symbol<'r>> {
    registers_of(|visit| each_written(node, visit), names)
}

fn each_written(node: Node<'_>, visit: Visit<'_>) {
    for argument in arguments_where(node, |facts| facts.role.writes() || facts.has_own_syntax) {
        match argument.operand() {
            Operand::Tokens(tokens) => {
                tokens
                    .uses(argument.role())
                    .filter(|each| each.role.writes())
                    .for_each(|each| visit(each.name));
            }
            // A constant is read, whatever its place.
            operand if argument.role().writes() => operand.each_name(&mut |name| visit(name)),
            _ => {}
        }
    }
}

pub(super) fn held(node: Node<'_>) -> Vec<Name> {
    let unstated = !stated_effects(node).is_stated();
    let held = arguments_where(node, |facts| unstated || facts.held);
    names_of(|visit| held.for_each(|argument| argument.each_name(&mut |name| visit(name))))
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
        for field in fields.filter_map(|field| node.operand(field)) {
            match field.held() {
                Held::Address(address) => address.each_name(&mut |name| effects.read(name, vendor)),
                _ => field.get().each_name(&mut |name| effects.read(name, vendor)),
            }
        }
    }
    if let Some(predicate) = guard {
        effects.read(predicate, vendor);
        effects.guard(flow(node));
    }
    effects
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
    with(wanted).flat_map(|argument| match argument.operand() {
        Operand::Tokens(tokens) => tokens
            .uses(Role::Read)
            .filter(|each| each.is_main)
            .map(|each| each.name.clone())
            .collect(),
        other => Vec::from_iter(other.as_name().cloned()),
    })
}
