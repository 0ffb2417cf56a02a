use ptx_instructions::ptx;

#[ptx("x.a.u32 d;  d: .type;")]
struct A;

fn main() {}
