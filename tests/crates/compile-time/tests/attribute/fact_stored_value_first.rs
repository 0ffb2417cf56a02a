use ptx_instructions::ptx;

#[ptx("x.a v, [a];  a: store .u32 in .global;")]
struct A;

fn main() {}
