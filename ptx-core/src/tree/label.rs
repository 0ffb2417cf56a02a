//! Labels, which stand in bodies and in debug sections.

use super::name::Name;
use crate::span::{Span, Spanned};

/// `name:`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Label {
    /// The name.
    pub name: Name,
    /// The name and the colon.
    pub span: Span,
}

impl Label {
    /// `name:`.
    pub fn new(name: Name) -> Self {
        Self { name, span: Span::default() }
    }
}
