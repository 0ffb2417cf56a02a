use ptx_instructions::{Name, ptx};

#[ptx("x.c d, [a];")]
struct A {
    d: Name,
    a: Name,
}

fn main() {}
