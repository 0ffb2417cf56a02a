use ptx_instructions::ptx;

#[ptx("acme.op d, a; b: .u32;")]
struct Op;

fn main() {}
