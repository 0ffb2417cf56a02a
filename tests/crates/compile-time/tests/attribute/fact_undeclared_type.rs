use ptx_instructions::ptx;

#[ptx("x.a.type d;  .type = { .fp6, .f32 };  d: .type;")]
struct A;

fn main() {}
