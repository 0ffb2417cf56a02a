//! The widths of the data in debug sections.

use ptx_macros::node;

use crate::tree::operands::expr::Integer;

/// The word that starts a line of [`Data`](crate::tree::Data).
#[node(Copy)]
pub enum DataWidth {
    /// `.b8`
    B8,
    /// `.b16`
    B16,
    /// `.b32`
    B32,
    /// `.b64`
    B64,
    /// `.byte`
    Byte,
    /// `.4byte`
    FourByte,
    /// `.quad`
    Quad,
}

impl DataWidth {
    /// In the order of the variants.
    pub(crate) const ALL: [Self; 7] =
        [Self::B8, Self::B16, Self::B32, Self::B64, Self::Byte, Self::FourByte, Self::Quad];

    /// The word, such as `.b8`.
    pub fn word(self) -> &'static str {
        [".b8", ".b16", ".b32", ".b64", ".byte", ".4byte", ".quad"][self as usize]
    }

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
