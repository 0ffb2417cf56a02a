use ptx_instructions::ptx;

#[ptx("x.f a, b, t;  a, b: .u32;  t: label;  flow branch;")]
struct A;

fn main() {}
