//! An instruction set with none of NVIDIA's instructions.

#![deny(warnings, missing_docs)]
#![forbid(unsafe_code)]

use ptx_core::ptx;

#[ptx("tiny.add<.scope>.width d, a, b; .width = { .x1, .x2 };")]
pub struct Add;

/// The whole set.
#[ptx]
pub enum Tiny {
    Add(Add),
}

#[test]
fn reads_a_module() {
    let text = ".version 9.0 .target sm_90 .entry k() { tiny.add.x2.gpu a, b, 1; }";
    assert!(
        ptx_core::parse_as::<Tiny>(text).unwrap().to_string().contains("tiny.add.gpu.x2 a, b, 1;")
    );
}
