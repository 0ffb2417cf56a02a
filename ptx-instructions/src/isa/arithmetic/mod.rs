//! Arithmetic, comparison, logic and conversion.

mod bits;
mod common;
mod compare;
mod convert;
mod float;
mod integer;
mod logic;
mod mixed;
mod video;

pub use bits::*;
pub use common::*;
pub use compare::*;
pub use convert::*;
pub use float::*;
pub use integer::*;
pub use logic::*;
pub use mixed::*;
pub use video::*;
