use ptx_instructions::{Address, Name, ptx};

#[ptx("x.d d, a;")]
struct A {
    d: Name,
    a: Address,
}

fn main() {}
