use ptx_instructions::ptx;

#[ptx("x.a.scratch [a];  a: load in .scratch;")]
struct A;

fn main() {}
