//! The small numbers that stand for the parts of a function.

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
    /// A statement of a [`Graph`](super::Graph). Statements are numbered in source order.
    StatementId;
    /// One of the [`Registers`](super::Registers) of a function.
    RegisterId;
    /// One of the [`Loops`](super::Loops) of a function. An inner loop has a lower number than those around it.
    LoopId;
}

impl RegisterId {
    /// The carry flag, which passes from `add.cc` to `addc`.
    pub const CARRY: Self = Self(0);
}
