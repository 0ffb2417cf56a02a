//! Sources and destinations.

/// What an instruction does with an operand. The base of an address is read, whatever happens to the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A source.
    Read,
    /// A destination.
    Write,
    /// Both, like an accumulator.
    Modify,
}

impl Role {
    /// Whether the instruction uses the value that the operand had.
    pub fn reads(self) -> bool {
        self != Self::Write
    }

    /// Whether the instruction may change the operand.
    pub fn writes(self) -> bool {
        self != Self::Read
    }
}
