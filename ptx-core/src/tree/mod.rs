//! The syntax tree. It keeps what was written, and expands nothing.

mod expr;
mod guarded;
mod name;
mod operand;
mod operand_type;

pub use expr::{
    Binary, BinaryOp, Conditional, Expr, Float, FloatFormat, Integer, Parenthesized, Radix, Unary,
    UnaryOp,
};
pub use guarded::{Guard, Guarded};
pub use name::Name;
pub(crate) use name::is_keyword;
pub use operand::{Address, Component, List, Negated, Offset, Operand, Vector};
pub use operand_type::OperandType;
