use ptx_instructions::ptx;

#[ptx("x.a d, a;  x.a d, b;  a: .u32;  b: .f32;")]
struct A;

fn main() {}
