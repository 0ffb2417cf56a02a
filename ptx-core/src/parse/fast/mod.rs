//! The byte reader: a shortcut past the tokens for what compilers write most.
//!
//! It refuses nothing. It stops before anything else, and so before every error, and leaves that to the
//! reader that works on tokens.
//!
//! Its small steps are always inlined, which keeps the position in registers.

mod data;
mod lengths;
mod operands;
mod statement;
mod text;
