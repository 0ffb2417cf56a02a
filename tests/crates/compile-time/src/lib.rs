//! Surroundings in which the output of the macros must compile.

pub mod inside_function;
pub mod shadowed_names;
pub mod strict_lints;
