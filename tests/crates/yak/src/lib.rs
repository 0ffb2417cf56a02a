//! A vendor whose variants have names that others use too.

use ptx_instructions::{Instruction, Name, isa, ptx};

#[ptx("yak.relu.f32 d, a;  d, a: .f32;  effects: none;")]
pub struct Relu;

#[ptx("yak.stop;  flow exit;")]
pub struct Stop;

#[ptx("yak.neg.f32 d, a;  d, a: .f32;  effects: none;")]
pub struct Neg;

#[ptx("yak.rotate d, bits;  d: .b32 modify;  effects: none;")]
pub struct Rotate {
    pub d: Name,
    pub bits: u8,
    /// For a scheduler to fill in.
    #[ptx(skip)]
    pub cycle: u64,
}

#[ptx("with .heat;  .heat = { .cold, .hot };")]
pub struct Hinted(pub isa::St);

#[ptx]
pub enum Yak {
    Relu(Box<Relu>),
    Exit(Stop),
    Neg(Box<Neg>),
    Rotate(Box<Rotate>),
    Hinted(Box<Hinted>),
    #[ptx(flatten)]
    Standard(Instruction),
}
