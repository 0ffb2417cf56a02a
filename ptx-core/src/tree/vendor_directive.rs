//! The directives that a vendor adds.

use super::expr::Expr;
use super::name::Name;
use super::text::{StringLiteral, Word};
use crate::span::{Span, Spanned};

/// `.acme_bank "name", 2`: a directive that a vendor's set declares. [`get`](Self::get) gives its fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct VendorDirective {
    /// Which one it is.
    pub word: Word,
    /// What follows the word, with commas between.
    pub values: Vec<DirectiveValue>,
    /// Where it stood in the source.
    pub span: Span,
}

/// One value of a [`VendorDirective`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum DirectiveValue {
    /// `2`, `1 << 4`.
    Constant(Expr),
    /// `"name"`.
    String(StringLiteral),
    /// A variable, a function or a label.
    Name(Name),
    /// `.fast`.
    Word(Word),
}

impl VendorDirective {
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.values.iter().filter_map(|value| match value {
            DirectiveValue::Name(name) => Some(name),
            _ => None,
        })
    }

    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        self.values.iter_mut().filter_map(|value| match value {
            DirectiveValue::Name(name) => Some(name),
            _ => None,
        })
    }
}
