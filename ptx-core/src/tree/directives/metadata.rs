//! The metadata section, which describes trace events.

use ptx_macros::node;

use crate::isa::Type;
use crate::text::Span;
use crate::tree::StringLiteral;

/// `.metadata_section { .metadata_domain 1 ... }`.
#[node]
pub struct MetadataSection {
    /// The number after `.metadata_domain`.
    pub domain: Option<u32>,
    /// The elements.
    pub elements: Vec<Metadata>,
    pub span: Span,
}

/// `.metadata 1 { "name", .b32 0 }`.
#[node]
pub struct Metadata {
    /// The number by which instructions and other elements refer to it.
    pub index: u32,
    /// The first string.
    pub name: StringLiteral,
    /// The values after it: at least one.
    pub values: Vec<MetadataValue>,
    pub span: Span,
}

/// One value of a [`Metadata`] element.
#[node]
pub enum MetadataValue {
    /// `"text"`.
    String(StringLiteral),
    /// `.b32 4`.
    Integer(Type, u32),
    /// `.metadata_index 1`.
    Index(u32),
    /// `.metadata_label "name"`.
    Label(StringLiteral),
}
