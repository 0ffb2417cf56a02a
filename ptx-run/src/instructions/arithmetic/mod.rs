//! From registers to registers.

mod bits;
mod common;
mod compare;
mod convert;
mod float;
mod integer;
mod logic;
mod video;

pub(super) use common::Extreme;

files!(bits common compare convert float integer logic video);
