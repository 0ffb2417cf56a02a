//! A state space or a type, which may be a vendor's.

use std::fmt;

use crate::isa::Modifier;
use crate::tree::Word;

/// The state space or the type in a [`Storage`](super::Storage). It equals a [`Space`](crate::Space) or a
/// [`Type`](crate::Type) only if it is that one of NVIDIA's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StorageWord<T> {
    /// One of NVIDIA's.
    Standard(T),
    /// One that a vendor's set declares.
    Vendor {
        /// As it is written.
        word: Box<Word>,
        /// Its stand-in: the one of NVIDIA's whose size and rules it has.
        like: T,
    },
}

impl<T: Modifier + Copy> StorageWord<T> {
    /// The value, unless it is a vendor's.
    pub fn standard(&self) -> Option<T> {
        self.vendor().is_none().then(|| self.like())
    }

    /// The word, if it is a vendor's.
    pub fn vendor(&self) -> Option<&Word> {
        match self {
            Self::Standard(_) => None,
            Self::Vendor { word, .. } => Some(word),
        }
    }

    /// The value, or the stand-in of a vendor's.
    pub fn like(&self) -> T {
        let (Self::Standard(like) | Self::Vendor { like, .. }) = self;
        *like
    }

    /// The word as it is written.
    pub fn word(&self) -> &str {
        self.vendor().map_or(self.like().word(), |word| word)
    }
}

impl<T> From<T> for StorageWord<T> {
    fn from(standard: T) -> Self {
        Self::Standard(standard)
    }
}

impl<T: Modifier + Copy + PartialEq> PartialEq<T> for StorageWord<T> {
    fn eq(&self, other: &T) -> bool {
        self.standard() == Some(*other)
    }
}

impl<T: Modifier + Copy> fmt::Display for StorageWord<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
