//! The initial values of variables.

use ptx_macros::node;

use crate::text::{Span, Spanned};
use crate::tree::{Expr, Integer, Name, Packed};

/// What follows the `=` of a variable, or one element of that.
#[node(Spanned)]
pub enum Initializer {
    /// `1`, `0f3F800000`, `1 << 3`.
    Constant(Expr),
    /// `g`, `g+4`, `generic(g)`.
    Address(Box<SymbolAddress>),
    /// `0xFF00(g)`.
    Masked(Box<Masked>),
    /// `{1, 2}`.
    List(Box<InitializerList>),
    /// `{ filter_mode = nearest }`, for a texture, a sampler or a surface.
    Fields(Box<FieldList>),
}

/// The address of a variable or a function, as an initial value.
#[node]
pub struct SymbolAddress {
    /// The variable or function.
    pub name: Name,
    /// Whether it stands in `generic(...)`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub generic: bool,
    /// The bytes added.
    pub offset: Option<Expr>,
    pub span: Span,
}

/// `mask(value)`: one byte of an address or a constant.
#[node]
pub struct Masked {
    /// `0xFF`, shifted to the byte that is wanted.
    pub mask: Integer,
    /// An address or a constant.
    pub value: Initializer,
    pub span: Span,
}

/// Initial values in braces.
#[node]
pub struct InitializerList {
    /// The values written, which may be fewer than the array holds.
    pub elements: Packed<Initializer>,
    pub span: Span,
}

/// The fields of an opaque variable, in braces.
#[node]
pub struct FieldList {
    /// The fields: at least one.
    pub fields: Vec<Field>,
    pub span: Span,
}

/// `width = 4` or `filter_mode = nearest`.
#[node]
pub struct Field {
    /// The field's name.
    #[visit(AcceptWord)]
    pub name: Name,
    /// Its value.
    pub value: FieldValue,
    pub span: Span,
}

/// The value of a [`Field`].
#[node(Spanned)]
pub enum FieldValue {
    /// A number.
    Constant(Expr),
    /// A word such as `nearest`. It names no variable.
    Word(#[visit(AcceptWord)] Name),
}

impl From<SymbolAddress> for Initializer {
    fn from(address: SymbolAddress) -> Self {
        Self::Address(Box::new(address))
    }
}

impl<T: Into<Expr>> From<T> for Initializer {
    fn from(constant: T) -> Self {
        Self::Constant(constant.into())
    }
}

impl<T: Into<Initializer>> FromIterator<T> for Initializer {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let elements = elements.into_iter().map(T::into).collect();
        Self::List(Box::new(InitializerList::new(elements)))
    }
}
