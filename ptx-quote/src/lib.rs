//! PTX written in Rust source, checked while it compiles.

#![deny(missing_docs)]
