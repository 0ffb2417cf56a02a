use ptx_instructions::ptx;

#[ptx("acme.op{.sat.u32 d, a;")]
struct Op;

fn main() {}
