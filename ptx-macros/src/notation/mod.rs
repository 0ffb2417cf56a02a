//! The notation's text to its syntax tree. Nothing here knows what a word refers to.
//!
//! This module uses only `std`, so that the fuzz target can include it.

mod alternatives;
mod condition;
mod declaration;
mod difference;
mod effect;
mod fact;
mod line;
mod operands;
mod quoting;
mod scanner;
mod set;
mod vendor;
mod words;

pub(crate) use condition::{Condition, Gate, GateOption, Rule};
pub(crate) use declaration::{Notation, Stated, declaration};
pub(crate) use difference::Difference;
pub(crate) use effect::{Effect, Effects};
pub(crate) use fact::{Fact, Item, Number};
pub(crate) use line::{Line, Part};
pub(crate) use operands::{Holds, Piece, Shape};
pub(crate) use quoting::quoting;
pub(crate) use scanner::Result;
pub(crate) use set::{Set, values};
pub(crate) use vendor::{
    Addition, Vendor, VendorWord, addition, is_directive, is_extension, vendor,
};
pub(crate) use words::Range;
