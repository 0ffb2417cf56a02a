#![allow(dead_code)]

use ptx_instructions::ptx;

pub struct Option;
pub struct Vec;
pub struct Result;
pub struct Span;
pub struct Box;
pub struct Some;
pub struct None;
pub struct Ok;
pub struct Operand;
pub struct Scope;
pub trait Clone {}
pub mod core {}
pub mod std {}

/// Named like a table of the macro's.
#[ptx]
pub enum Line {
    Set,
    None,
}

#[ptx(
    "acme.op<.scope>.line{.w} d, [a]{, b}; .line: Line; .w = { .x4 }; d: .u32[2]; where .w needs b; since 7.0;"
)]
pub struct Op;

#[ptx]
pub enum Acme {
    Op(Op),
}

#[test]
fn runs() {
    let text = "acme.op.gpu.none.x4 {a, b}, [c], 1;";
    assert_eq!(text.parse::<Acme>().unwrap().to_string(), text);
}
