//! A vendor with a branch, an operand syntax, a directive and a modifier of its own.

use ptx_instructions::vendor::Own;
use ptx_instructions::{Instruction, Name, Parse, Type, Unparse, isa, ptx};

#[ptx("zed.relu.f32 d, a;  d, a: .f32;  effects: none;")]
pub struct Relu;

#[ptx("zed.bz a, to;  a: .u32;  to: label;  flow branch or next;  effects: none;")]
pub struct BranchIfZero;

#[ptx("add.u32 d, a, b, c;  d, a, b, c: .u32;  effects: none;")]
pub struct AddThree;

/// `%r1[4:7]`.
#[derive(Clone, Debug, Parse, Unparse)]
pub struct Bits {
    pub register: Name,
    #[parse(before = "[")]
    pub low: u32,
    #[parse(before = ":", after = "]")]
    pub high: u32,
}

#[ptx("zed.bits d, a;  d, a: .b32 reg;  effects: none;")]
pub struct MoveBits {
    pub d: Own<Bits>,
    pub a: Own<Bits>,
}

/// `%rd1++%r2`: an address whose base then moves on.
#[derive(Clone, Debug, Parse, Unparse)]
pub struct Stepping {
    #[parse(modify, ty = Type::U64)]
    pub base: Name,
    #[parse(before = "++", read, ty = Type::U32)]
    pub step: Name,
}

#[ptx("zed.push a, v;  a: store .f32 in .global;  v: .f32;")]
pub struct Push {
    pub a: Own<Stepping>,
    pub v: Name,
}

#[ptx("with .nt;")]
pub struct NonTemporal(pub isa::St);

#[ptx(".zed_option key = value{, (limit)};  in module, kernel;")]
pub struct Setting {
    pub key: Name,
    pub value: u32,
    pub limit: Option<u32>,
}

#[ptx(
    "
    target zed1 = sm_80;
    special %zed_core: .u32 uniform steady;
    special %zed_lane: .u32;
    directive Setting;
"
)]
pub enum Zed {
    Relu(Box<Relu>),
    BranchIfZero(Box<BranchIfZero>),
    AddThree(Box<AddThree>),
    MoveBits(Box<MoveBits>),
    Push(Box<Push>),
    NonTemporal(Box<NonTemporal>),
    #[ptx(flatten)]
    Standard(Instruction),
}
