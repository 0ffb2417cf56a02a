use ptx_instructions::{Operand, ptx};

#[ptx("acme.op d;")]
struct Op(Operand);

fn main() {}
