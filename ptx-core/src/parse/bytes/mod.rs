//! The byte reader: a shortcut past the tokens for the statements that compilers write most.

mod lengths;
mod statement;
