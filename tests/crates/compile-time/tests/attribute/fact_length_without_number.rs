use ptx_instructions::ptx;

#[ptx("x.a.vec d;  .vec = { .pair, .quad };  d: .u32[.vec];")]
struct A;

fn main() {}
