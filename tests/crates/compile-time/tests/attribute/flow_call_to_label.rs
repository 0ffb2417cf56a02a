use ptx_instructions::ptx;

#[ptx("x.a t;  t: label;  flow call;")]
struct A;

fn main() {}
