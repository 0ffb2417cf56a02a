//! Laying out a text anew. Only white space changes.
//!
//! The tree says where lines start (`marks`), the lexer gives the tokens and comments (`pieces`), and `writer` puts
//! those on lines, with the blanks that `spacing` asks for.

mod atoms;
mod marks;
mod run;
mod spacing;
mod writer;

pub use run::format_as;
