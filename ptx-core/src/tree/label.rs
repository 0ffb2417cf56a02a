//! Labels, which stand in bodies and in debug sections.

use ptx_macros::node;

use super::name::Name;
use crate::text::Span;

/// `name:`.
#[node]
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
