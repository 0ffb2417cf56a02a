//! The words in which a declaration says what an instruction does to registers, memory, control flow
//! and other threads.

use crate::isa::Space;

/// What an instruction does to the memory at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// It reads the memory.
    Load,
    /// It writes the memory.
    Store,
    /// It reads the memory and writes it back, as an atomic does.
    Atomic,
    /// No declaration says, so it may do any of these.
    Unknown,
}

impl Access {
    /// Whether the memory may be read.
    pub fn reads(self) -> bool {
        self != Self::Store
    }

    /// Whether the memory may be written.
    pub fn writes(self) -> bool {
        self != Self::Load
    }
}

/// Where an address points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// A generic address, which may lie in any space.
    Generic,
    /// This state space.
    Space(Space),
    /// The tensor memory of `tcgen05`.
    Tensor,
    /// A texture.
    Texture,
    /// A surface.
    Surface,
    /// A logical endpoint of the fabric.
    Fabric,
    /// The tensor in global memory that a tensor map describes. The operand points to the map, which is read too.
    MappedTensor,
    /// No declaration says, so it may be any of these.
    Unknown,
    /// The state space of a vendor that has this word.
    Vendor(&'static str),
}

/// Where control goes after an instruction. Under a guard it may also go on to the next statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flow {
    /// To the next statement.
    Next,
    /// To a label, or to one of a list.
    Branch,
    /// Into a function, and then to the next statement.
    Call,
    /// Back to the caller.
    Return,
    /// Nowhere: the thread ends.
    Exit,
    /// No declaration says: to the next statement, or to any label that it names.
    Unknown,
}

/// State that no operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// The carry flag, which passes from `add.cc` to `addc`.
    Carry,
    /// The stack pointer.
    Stack,
    /// What the caches hold, and how readily they give it up.
    Cache,
    /// Anything else: a barrier, a counter, a group of pending operations, an allocation.
    Other,
}

/// A group of threads around the one that runs an instruction. Each holds those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Threads {
    /// Its warp, or the part that a mask names.
    Warp,
    /// Four adjacent warps.
    Warpgroup,
    /// Its CTA.
    Cta,
    /// Its cluster, or some CTAs of it.
    Cluster,
    /// All that run on its GPU.
    Gpu,
    /// All that run anywhere, the host's too.
    Sys,
}

/// Whether the threads of a warp that run an instruction together get the same results, and go the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Divergence {
    /// They do if they agree on its [`divergence_sources`](crate::InstructionSet::divergence_sources).
    Inherited,
    /// They may not, even with equal inputs.
    Divergent,
    /// They do whatever the inputs are, since the program promises it.
    Uniform,
}

/// A kind of operation that finishes later. A wait is for the operations of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AsyncKind {
    /// A copy by `cp.async`.
    CpAsync,
    /// A bulk copy that ends in a bulk group.
    Bulk,
    /// An operation that reports its end to an mbarrier.
    Mbarrier,
    /// An access through the fabric.
    Fabric,
    /// A store that nothing waits for.
    Store,
    /// A `wgmma`.
    Wgmma,
    /// A product, a copy or a shift in tensor memory.
    Tcgen05,
    /// A load from tensor memory.
    Tcgen05Ld,
    /// A store to tensor memory.
    Tcgen05St,
    /// It may be of any kind.
    Unknown,
    /// A kind that a vendor's declaration names.
    Vendor(&'static str),
}

impl AsyncKind {
    /// The kind of this name in the notation.
    pub(crate) fn named(name: &'static str) -> Self {
        match name {
            "cp_async" => Self::CpAsync,
            "bulk" => Self::Bulk,
            "mbarrier" => Self::Mbarrier,
            "fabric" => Self::Fabric,
            "store" => Self::Store,
            "wgmma" => Self::Wgmma,
            "tcgen05" => Self::Tcgen05,
            "tcgen05_ld" => Self::Tcgen05Ld,
            "tcgen05_st" => Self::Tcgen05St,
            "unknown" => Self::Unknown,
            _ => Self::Vendor(name),
        }
    }
}
