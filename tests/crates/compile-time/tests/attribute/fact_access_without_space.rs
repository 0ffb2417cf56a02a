use ptx_instructions::ptx;

#[ptx("x.j.global.u32 d, [a];  a: load .u32;")]
struct A;

fn main() {}
