use ptx_instructions::ptx;

#[ptx("x.a d, [a];  a: modify;")]
struct A;

fn main() {}
