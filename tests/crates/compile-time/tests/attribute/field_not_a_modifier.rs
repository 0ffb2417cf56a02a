use ptx_instructions::{Operand, ptx};

#[ptx("acme.op{.mode} d;")]
struct Op {
    mode: Option<u8>,
    d: Operand,
}

fn main() {}
