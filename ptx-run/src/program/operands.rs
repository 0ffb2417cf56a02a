//! The operands of an instruction as places in a warp's registers.

use ptx_instructions::{Memory, Name, Space};

/// Where a warp keeps one value of up to 64 bits for each of its threads: a register, a constant or a special register.
///
/// The bits above the width of a value mean nothing, so read it as the type that the instruction has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub(crate) u32);

impl Slot {
    /// Takes the results that go to `_`.
    pub(crate) const SINK: Self = Self(0);
    pub(crate) const ZERO: Self = Self(1);

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An address operand, for [`Warp::load`](crate::Warp::load) and [`Warp::store`](crate::Warp::store).
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    /// `None` for a generic address.
    pub(crate) space: Option<Space>,
    pub(crate) base: Slot,
    /// The bits of the sum that count.
    pub(crate) mask: u64,
    pub(crate) offset: u64,
    /// Whether no register is part of it.
    pub(crate) is_fixed: bool,
}

impl Pointer {
    #[inline]
    pub(crate) fn memory(self) -> Memory {
        self.space.map_or(Memory::Generic, Memory::Space)
    }
}

/// A value, with all that its operand says about it.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub(crate) slot: Slot,
    /// The upper half of a register of 128 bits.
    pub(crate) high: Option<Slot>,
    pub(crate) constant: Option<u64>,
    pub(crate) selector: Option<Name>,
    /// Whether `-` stands before it. A `!` has been applied already.
    pub(crate) is_negated: bool,
    pub(crate) is_predicate: bool,
    /// The variable whose address it is.
    pub(crate) variable: Option<Pointer>,
}

impl Element {
    pub(crate) fn new(slot: Slot) -> Self {
        Self {
            slot,
            high: None,
            constant: None,
            selector: None,
            is_negated: false,
            is_predicate: false,
            variable: None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// One for a scalar.
    Elements(Vec<Element>),
    Memory(Pointer),
    /// The numbers of the labels that it can go to.
    Labels(Vec<u32>),
    /// What has no value here, with the reason.
    Unsupported(String),
}
