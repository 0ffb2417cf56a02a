use ptx_instructions::ptx;

#[ptx("x.a.shared d, [a];  a: load .u32 in .global;")]
struct A;

fn main() {}
