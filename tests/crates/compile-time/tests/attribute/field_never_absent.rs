use ptx_instructions::{Operand, Scope, ptx};

#[ptx("acme.op.scope d;")]
struct Op {
    scope: Option<Scope>,
    d: Operand,
}

fn main() {}
