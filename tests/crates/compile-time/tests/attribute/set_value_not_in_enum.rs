use ptx_instructions::{Scope, ptx};

#[ptx("acme.op.scope d; .scope: Scope = { .cta, .galaxy };")]
struct Op;

fn main() {}
