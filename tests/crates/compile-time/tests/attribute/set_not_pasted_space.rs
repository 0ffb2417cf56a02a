use ptx_instructions::ptx;

#[ptx("x.b{.ss}.u32 d, [a];")]
struct A;

fn main() {}
