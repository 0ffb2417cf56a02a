use ptx_instructions::ptx;

#[ptx("x.a d;  type .f32 = .b8;")]
struct A;

fn main() {}
