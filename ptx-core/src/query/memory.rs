//! The accesses of an instruction to memory.

use super::facts::Facts;
use super::profile::Profile;
use crate::declaration::operand_type::Held;
use crate::declaration::table::Bytes;
use crate::declaration::{Access, Arg, Declared, Memory, Node};
use crate::text::Spanned;
use crate::tree::{Address, Expr, Operand};

/// One access of an instruction to memory. A copy has two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemoryAccess {
    /// Load, store or atomic.
    pub kind: Access,
    /// Where the address points, as far as the instruction says. A generic address that names a variable lies in
    /// that variable's space, which [`Argument::resolve`](crate::Argument::resolve) gives.
    pub memory: Memory,
    /// The address. For `[handle, coordinates]`, its base is the handle.
    pub address: Address,
    /// The width, if the text of the instruction fixes it. See `exact`.
    pub bytes: Option<u64>,
    /// The operand that gives the width, as in a bulk copy. It may be a register.
    pub size: Option<Operand>,
    /// Whether every thread that runs it touches all of that width. Otherwise the width is an upper bound,
    /// or is not known: a mask, a sink or a source size leaves bytes out, or some threads' addresses are unused.
    pub exact: bool,
}

#[inline]
pub(super) fn memory_accesses(node: Node<'_>) -> impl Iterator<Item = MemoryAccess> {
    let (profile, count) = match node {
        Node::Declared(node) if !node.declaration().may_access => (None, 0),
        Node::Declared(node) => {
            let profile = Profile::of(node);
            let count = profile
                .operands
                .iter()
                .rposition(|facts| facts.access.is_some())
                .map_or(0, |last| last + 1);
            (Some(profile), count)
        }
        Node::Unknown(unknown) => (None, unknown.args.len()),
    };
    (0..count).filter_map(move |position| match node {
        Node::Declared(node) => declared_access(node, &profile.as_ref()?.operands[position]),
        Node::Unknown(unknown) => unknown_access(position, &unknown.args[position]),
    })
}

fn unknown_access(position: usize, arg: &Arg) -> Option<MemoryAccess> {
    let (kind, memory) = Facts::of_unknown(position, arg).access?;
    Some(MemoryAccess {
        kind,
        memory,
        address: address(&arg.operand),
        bytes: None,
        size: None,
        exact: false,
    })
}

fn declared_access(node: &dyn Declared, facts: &Facts) -> Option<MemoryAccess> {
    let (kind, memory) = facts.access?;
    let (bytes, size) = match facts.bytes {
        Some(Bytes::Fixed(bytes)) => (Some(bytes.into()), None),
        Some(Bytes::Operand(field)) => {
            let size = node.get(field).map(|size| size.into_owned());
            (size.as_ref().and_then(|size| size.as_integer()?.try_into().ok()), size)
        }
        _ => (None, None),
    };
    let field = node.operand(facts.index as u8)?;
    // Nothing is loaded or stored under a sink, but an atomic still happens.
    let mut partial = facts.partial || (kind != Access::Atomic && has_gap(node));
    let address = match (facts.from, field.held()) {
        (None, Held::Address(address)) => address.clone(),
        (from, _) => {
            let operand = field.get();
            // Tokens may add anything to the address.
            partial |= matches!(*operand, Operand::Tokens(_));
            match from {
                Some(base) => moved(address(&*node.get(base)?), &operand),
                None => address(&operand),
            }
        }
    };
    let exact = !partial && (bytes.is_some() || size.is_some());
    Some(MemoryAccess { kind, memory, address, bytes, size, exact })
}

fn has_gap(node: &dyn Declared) -> bool {
    let is_sink = |element: &Operand| matches!(element, Operand::Sink(_));
    let mut fields =
        (0..node.declaration().operands.len()).filter_map(|field| node.operand(field as u8));
    fields.any(|field| {
        !matches!(field.held(), Held::Address(_))
            && matches!(&*field.get(), Operand::Vector(vector) if vector.elements.iter().any(is_sink))
    })
}

/// An address holds one register, so one in the offset is left out, as coordinates are.
fn moved(address: Address, by: &Operand) -> Address {
    let before = address.offset.as_ref().map_or(Ok(0), Expr::integer);
    match (before, by.as_integer()) {
        (Ok(before), Some(by)) => address.with_offset(before.wrapping_add(by)),
        _ => address,
    }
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
