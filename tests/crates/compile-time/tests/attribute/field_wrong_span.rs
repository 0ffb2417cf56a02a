use ptx_instructions::{Operand, ptx};

#[ptx("acme.op d;")]
struct Op {
    d: Operand,
    span: usize,
}

fn main() {}
