use ptx_instructions::ptx;

#[ptx("acme.op d, a; d: .u33;")]
struct Op;

fn main() {}
