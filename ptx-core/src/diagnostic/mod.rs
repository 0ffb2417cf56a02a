//! Errors and warnings.

mod code;
mod locator;
mod message;
mod wording;

pub(crate) use code::Code;
pub(crate) use locator::Locator;
pub(crate) use message::Result;
pub use message::{Diagnostic, Fix, Severity};
pub(crate) use wording::{clipped, count, nearest, one_of, slips};
