use ptx_instructions::ptx;

#[ptx("x.a{.rnd}.type d, a;")]
struct A;

fn main() {}
