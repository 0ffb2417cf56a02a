use ptx_instructions::{Operand, ptx};

#[ptx("acme.op d;")]
struct Op {
    d: Operand,
    cost: u32,
}

fn main() {}
