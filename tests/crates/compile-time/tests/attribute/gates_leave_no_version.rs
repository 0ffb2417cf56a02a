use ptx_instructions::ptx;

#[ptx("x.i;  since 9.0;  until 8.0;")]
struct A;

fn main() {}
