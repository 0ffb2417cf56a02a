//! Constants and constant expressions, as they were written.

use ptx_macros::node;

use crate::text::{Span, Spanned};
use crate::tree::{Integer, words};

/// A constant expression. [`Expr::evaluate`] gives its value.
#[node(Spanned)]
pub enum Expr {
    /// `42`, `-0x10`, `7U`.
    Integer(Integer),
    /// `1.5`, `0f3F800000`.
    Float(Box<Float>),
    /// `WARP_SZ`.
    WarpSize(Span),
    /// `~1`, `(.u64)1`.
    Unary(Box<Unary>),
    /// `1 + 2`.
    Binary(Box<Binary>),
    /// `1 ? 2 : 3`.
    Conditional(Box<Conditional>),
    /// `(1)`.
    Parenthesized(Box<Parenthesized>),
}

/// A floating-point literal. It keeps its exact bits.
#[node]
pub struct Float {
    /// The bits: of an `f32` for [`FloatFormat::Single`], else of an `f64`.
    pub bits: u64,
    /// How it is written.
    pub format: FloatFormat,
    pub span: Span,
}

/// How a floating-point literal is written.
#[node(Copy)]
pub enum FloatFormat {
    /// `1.5e3`, which has double precision.
    Decimal,
    /// `0f3F800000`.
    Single,
    /// `0d3FF0000000000000`.
    Double,
}

impl Float {
    /// The value.
    pub fn value(&self) -> f64 {
        match self.format {
            FloatFormat::Single => f32::from_bits(self.bits as u32).into(),
            FloatFormat::Decimal | FloatFormat::Double => f64::from_bits(self.bits),
        }
    }
}

/// An operator before an expression.
#[node]
pub struct Unary {
    /// The operator.
    pub op: UnaryOp,
    /// What it applies to.
    pub operand: Expr,
    pub span: Span,
}

words! {
    /// A prefix operator.
    #[node(Copy)]
    pub enum UnaryOp {
        Plus = "+",
        Minus = "-",
        Not = "!",
        Complement = "~",
        ToSigned = "(.s64)",
        ToUnsigned = "(.u64)",
    }
    pub(crate) fn word;
}

/// An operator between two expressions.
#[node]
pub struct Binary {
    /// The left side.
    pub left: Expr,
    /// The operator.
    pub op: BinaryOp,
    /// The right side.
    pub right: Expr,
    pub span: Span,
}

words! {
    /// An infix operator.
    #[node(Copy)]
    pub enum BinaryOp {
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        Add = "+",
        Subtract = "-",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        Less = "<",
        Greater = ">",
        LessEqual = "<=",
        GreaterEqual = ">=",
        Equal = "==",
        NotEqual = "!=",
        BitAnd = "&",
        BitXor = "^",
        BitOr = "|",
        And = "&&",
        Or = "||",
    }
    pub(crate) fn word;
}

impl BinaryOp {
    /// Higher binds tighter, as in C.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Remainder => 10,
            Self::Add | Self::Subtract => 9,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 7,
            Self::Equal | Self::NotEqual => 6,
            Self::BitAnd => 5,
            Self::BitXor => 4,
            Self::BitOr => 3,
            Self::And => 2,
            Self::Or => 1,
        }
    }
}

/// `condition ? then : otherwise`.
#[node]
pub struct Conditional {
    /// What is tested against zero.
    pub condition: Expr,
    /// The value if the condition is not zero.
    pub then: Expr,
    /// The value if it is zero.
    pub otherwise: Expr,
    pub span: Span,
}

/// An expression in parentheses.
#[node]
pub struct Parenthesized {
    /// The expression.
    pub inner: Expr,
    pub span: Span,
}

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self { bits: value.to_bits().into(), format: FloatFormat::Single, span: Span::default() }
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self { bits: value.to_bits(), format: FloatFormat::Double, span: Span::default() }
    }
}

macro_rules! constant_from {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Expr {
            fn from(value: $source) -> Self {
                Self::$variant($variant::from(value).into())
            }
        }
    )*};
}

constant_from!(Integer: Integer, i32, u32, i64, u64);
constant_from!(Float: Float, f32, f64);
