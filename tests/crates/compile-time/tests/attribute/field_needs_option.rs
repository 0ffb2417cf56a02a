use ptx_instructions::{Operand, ptx};

#[ptx("acme.op d{, a};")]
struct Op {
    d: Operand,
    a: Operand,
}

fn main() {}
