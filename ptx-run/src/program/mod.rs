//! A module decoded into steps, so that no name, string or modifier is looked at while it runs.

pub(crate) mod code;
pub(crate) mod decoder;
pub(crate) mod evaluate;
pub(crate) mod layout;
pub(crate) mod load;
pub(crate) mod meanings;
pub(crate) mod operands;
pub(crate) mod step;
mod translate;
