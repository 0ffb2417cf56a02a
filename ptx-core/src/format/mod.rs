//! Laying out a text anew. Only white space changes.
//!
//! The tree says where lines start (`marks`), the lexer gives the tokens and comments (`atoms`), and `writer` puts
//! those on lines, with the blanks that `spacing` asks for. Last, the `comments` are moved into their columns.

mod atoms;
mod comments;
mod continuation;
mod marks;
mod run;
mod signature;
mod spacing;
mod writer;

pub use run::format_as;
