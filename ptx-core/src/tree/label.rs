//! Labels, which stand in bodies and in debug sections.

use ptx_macros::node;

use crate::text::Span;
use crate::tree::Name;

/// `name:`.
#[node]
pub struct Label {
    /// The name.
    pub name: Name,
    /// The name and the colon.
    pub span: Span,
}
