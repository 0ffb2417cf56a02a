//! The notation's text to its syntax tree. Nothing here knows what a word refers to.

mod alternatives;
mod condition;
mod declaration;
mod difference;
mod directive;
mod effect;
mod fact;
mod flow;
mod line;
mod mistake;
mod operands;
mod patterns;
mod scanner;
mod set;
mod vendor;
mod word;

pub(crate) use condition::{Condition, Gate, GateOption, Rule};
pub(crate) use declaration::{Notation, declaration};
pub(crate) use difference::Difference;
pub(crate) use directive::{Element, Value};
pub(crate) use effect::{Effect, Effects};
pub(crate) use fact::{Fact, Item, Number};
pub(crate) use line::{Line, Part};
pub(crate) use mistake::{Mistake, Result};
pub(crate) use operands::{Holds, Piece, Shape};
pub(crate) use patterns::Range;
pub(crate) use set::{Set, values};
pub(crate) use vendor::{
    Addition, Vendor, VendorWord, addition, is_directive, is_extension, vendor,
};
pub(crate) use word::Word;
