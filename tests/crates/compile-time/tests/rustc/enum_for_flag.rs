use ptx_instructions::{Name, Scope, ptx};

#[ptx("x.h{.sat} d;")]
struct A {
    sat: Option<Scope>,
    d: Name,
}

fn main() {}
