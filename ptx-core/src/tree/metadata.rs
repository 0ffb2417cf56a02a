//! The metadata section, which describes trace events.

use super::text::StringLiteral;
use crate::isa::Type;
use crate::span::{Span, Spanned};

/// `.metadata_section { .metadata_domain 1 ... }`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MetadataSection {
    /// The number after `.metadata_domain`.
    pub domain: Option<u32>,
    /// The elements.
    pub elements: Vec<Metadata>,
    /// Where it stood in the source.
    pub span: Span,
}

/// `.metadata 1 { "name", .b32 0 }`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Metadata {
    /// The number by which instructions and other elements refer to it.
    pub index: u32,
    /// The first string.
    pub name: StringLiteral,
    /// The values after it: at least one.
    pub values: Vec<MetadataValue>,
    /// Where it stood in the source.
    pub span: Span,
}

/// One value of a [`Metadata`] element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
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
