//! Errors and warnings.

mod code;
mod message;
mod wording;

pub use code::Code;
pub(crate) use message::Result;
pub use message::{Diagnostic, Fix, Severity};
pub(crate) use wording::{clipped, count, nearest, one_of, slips};
