//! Walking the tree, to read it or to change it.

mod lower;
mod operand;
mod statements;
