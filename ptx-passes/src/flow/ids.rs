//! The small numbers that stand for the parts of a function.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(super) u32);

        impl $id {
            pub(super) fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its number, from 0 and without gaps, for tables of your own.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A basic block of a [`Graph`](super::Graph). Blocks are numbered in source order.
    BlockId;
    /// One of the [`Registers`](super::Registers) of a function.
    RegisterId;
    /// One of the [`Loops`](super::Loops) of a function. An inner loop has a lower number than those around it.
    LoopId;
}

impl RegisterId {
    /// The carry flag, which passes from `add.cc` to `addc`.
    pub const CARRY: Self = Self(0);
}

/// A statement of a [`Graph`](super::Graph). Statements are numbered in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId {
    pub(crate) function: FunctionTag,
    /// A table with an entry for most statements keeps only this.
    pub(super) position: u32,
}

impl StatementId {
    /// Its number, from 0 and without gaps, for tables of your own.
    pub fn index(self) -> usize {
        self.position as usize
    }
}

/// Tells functions apart by a hash of their names, so that it is the same in a copy of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionTag(u32);

impl FunctionTag {
    pub(crate) fn of(name: &str) -> Self {
        Self(FxBuildHasher.hash_one(name) as u32)
    }
}
