use ptx_instructions::ptx;

#[ptx("acme.op d, a; d: .u32 relaxd;")]
struct Op;

fn main() {}
