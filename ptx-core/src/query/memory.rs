//! The accesses of an instruction to memory.

use super::argument::arguments;
use crate::declaration::table::Bytes;
use crate::declaration::{Access, Memory, Node};
use crate::span::Spanned;
use crate::tree::{Address, Operand};

/// One access of an instruction to memory. A copy has two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemoryAccess {
    /// Load, store or atomic.
    pub kind: Access,
    /// Where the address points.
    pub memory: Memory,
    /// The address. For `[handle, coordinates]`, its base is the handle.
    pub address: Address,
    /// The width, if the text of the instruction fixes it.
    pub bytes: Option<u64>,
    /// The operand that gives the width, as in a bulk copy. It may be a register.
    pub size: Option<Operand>,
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
