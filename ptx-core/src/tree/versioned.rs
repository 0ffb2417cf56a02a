//! The envelope of a stored tree.

use serde::{Deserialize, Serialize};

/// A module together with the version of the format that it is stored in. This is what
/// `ptx-tools ast --json` writes: `{"format_version": 1, "module": ...}`.
///
/// Serialise a `Versioned<&Module<I>>`, and deserialise a `Versioned<Module<I>>`. That fails on a
/// format version that this release does not know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versioned<M> {
    format_version: FormatVersion,
    /// The module.
    pub module: M,
}

impl<M> Versioned<M> {
    /// The module in the current format.
    pub fn new(module: M) -> Self {
        Self { format_version: FormatVersion(CURRENT), module }
    }
}

const CURRENT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct FormatVersion(u32);

impl TryFrom<u32> for FormatVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1..=CURRENT => Ok(Self(version)),
            _ => Err(format!(
                "the tree has format version {version}, and this release reads version {CURRENT}"
            )),
        }
    }
}

impl From<FormatVersion> for u32 {
    fn from(version: FormatVersion) -> Self {
        version.0
    }
}
