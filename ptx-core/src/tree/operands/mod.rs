//! Operands and constants.

pub(crate) mod expr;
pub(crate) mod integer;
pub(crate) mod operand;
pub(crate) mod tokens;
pub(crate) mod value;
