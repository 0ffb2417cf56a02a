//! Control flow, data flow and operations on whole modules, for any instruction set.

#![deny(missing_docs)]
