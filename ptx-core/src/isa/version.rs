//! ISA versions.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::text::Span;

/// A version of the PTX ISA, such as 8.7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Version {
    /// The number before the dot.
    pub major: u32,
    /// The number after the dot.
    pub minor: u32,
}

impl Version {
    /// The newest version that this release knows.
    pub const LATEST: Self = Self::new(9, 5);

    pub(crate) const FIRST: Self = Self::new(1, 0);

    /// From this version on, a `.global` variable in an initialiser stands for its generic address only in
    /// `generic(...)`. Before, it always does.
    #[doc(hidden)]
    pub const EXPLICIT_GENERIC: Self = Self::new(3, 1);

    /// Every version that ptxas takes, oldest first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        const LAST_MINOR: [u32; Version::LATEST.major as usize] =
            [5, 3, 2, 3, 1, 5, 8, 8, Version::LATEST.minor];
        (1..)
            .zip(LAST_MINOR)
            .flat_map(|(major, last)| (0..=last).map(move |minor| Self::new(major, minor)))
    }

    /// Whether a `.param` in a kernel's body is a parameter of the kernel.
    #[doc(hidden)]
    pub fn declares_parameters_in_body(self) -> bool {
        self < Self::new(1, 4)
    }

    /// `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl std::str::FromStr for Version {
    type Err = Diagnostic;

    /// Reads `major.minor`, whether or not there is such a version.
    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let number = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with('+'));
        let read = text.split_once('.').and_then(|(major, minor)| number(major).zip(number(minor)));
        read.map(|(major, minor)| Self::new(major, minor)).ok_or_else(|| {
            let message = format!("{:?} is not a version such as 9.0", clipped(text));
            Diagnostic::error(Code::BadValue, Span::default(), message)
        })
    }
}
