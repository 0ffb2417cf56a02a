use ptx_instructions::ptx;

#[ptx("x.g d, a;  a: reg const;")]
struct A;

fn main() {}
