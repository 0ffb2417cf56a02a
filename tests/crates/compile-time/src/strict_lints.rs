//! The output passes strict lints.

#![deny(
    warnings,
    missing_docs,
    missing_debug_implementations,
    unused_qualifications,
    unused_results
)]
#![forbid(unsafe_code)]

use ptx_instructions::{Operand, ptx};

/// A mode.
#[ptx]
pub enum Mode {
    Fast,
}

#[ptx("acme.op.mode.dim{.2pi}{.async} d, in; .mode: Mode; .dim = { .1d, .sp::2:4 };")]
pub struct Op;

/// Written fields.
#[ptx("acme.put{.sat} d;")]
pub struct Put {
    sat: bool,
    d: Operand,
}

/// A set.
#[ptx]
pub enum Acme {
    Op(Op),
    Put(Box<Put>),
}

#[test]
fn runs() {
    let op: Op = "acme.op.fast.sp::2:4.async.2pi a, b;".parse().unwrap();
    assert!(op._2pi && op.r#async && op.dim == OpDim::Sp2_4 && op.r#in.to_string() == "b");
}
