use ptx_instructions::{Operand, ptx};

#[ptx("acme.op d, count;")]
struct Op {
    d: Operand,
    cuont: Operand,
}

fn main() {}
