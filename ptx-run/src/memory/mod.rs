//! A made-up address space, in which nothing lies next to anything else.

pub(crate) mod allocations;
pub(crate) mod region;
pub(crate) mod windows;
