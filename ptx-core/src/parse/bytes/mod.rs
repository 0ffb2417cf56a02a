//! The byte reader: a shortcut past the tokens for what compilers write most.
//!
//! It refuses nothing. It stops before anything else, and so before every error, and leaves that to the
//! reader that works on tokens.

mod data;
mod lengths;
mod operands;
mod statement;
mod text;
