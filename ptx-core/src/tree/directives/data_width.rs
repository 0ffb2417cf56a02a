//! The widths of the data in debug sections.

use ptx_macros::node;

use crate::tree::{Integer, words};

words! {
    /// The word that starts a line of [`Data`].
    #[node(Copy)]
    pub enum DataWidth {
        B8 = ".b8",
        B16 = ".b16",
        B32 = ".b32",
        B64 = ".b64",
        Byte = ".byte",
        FourByte = ".4byte",
        Quad = ".quad",
    }
    /// The word, such as `.b8`.
    pub fn word;
}

impl DataWidth {
    /// The size of one value in bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::B8 | Self::Byte => 8,
            Self::B16 => 16,
            Self::B32 | Self::FourByte => 32,
            Self::B64 | Self::Quad => 64,
        }
    }

    /// Whether ptxas takes this number. It holds only bytes and half-words to their unsigned range.
    #[inline]
    pub(crate) fn holds(self, integer: &Integer) -> bool {
        integer.magnitude
            <= match (integer.negative, self.bits()) {
                (true, bits) => 1 << (bits - 1),
                (false, bits @ (8 | 16)) => (1 << bits) - 1,
                (false, _) => u64::MAX,
            }
    }
}
