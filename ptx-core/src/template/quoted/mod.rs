//! What the output of `ptx-quote` calls.

#![allow(missing_docs)]

mod fills;
mod rounds;
mod text;
mod vendor;

pub use super::parsed::Filling;
pub use fills::*;
pub use rounds::*;
pub use text::Quoted;
pub use vendor::{PossibleHead, vendor_may_take};
