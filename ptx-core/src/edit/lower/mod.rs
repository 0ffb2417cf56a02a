//! From one instruction set to another.

pub(crate) mod carry;
pub(crate) mod convert;
pub(crate) mod guarding;
pub(crate) mod mapping;
pub(crate) mod replace;
