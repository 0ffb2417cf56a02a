//! The directives that a vendor adds.

use ptx_macros::node;

use crate::text::{Span, Spanned};
use crate::tree::{Expr, Name, StringLiteral, Word};

/// `.acme_bank "name", 2`: a directive that a vendor's set declares. [`get`](Self::get) gives its fields.
#[node]
pub struct VendorDirective {
    /// Which one it is.
    pub word: Word,
    /// What follows the word, with commas between.
    pub values: Vec<DirectiveValue>,
    pub span: Span,
}

/// One value of a [`VendorDirective`].
#[node(Spanned)]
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
