use ptx_instructions::ptx;

#[ptx("acme.op d, a, 1; acme.op d, a, 2;")]
struct Op;

fn main() {}
