use ptx_instructions::ptx;

#[ptx("acme.op d, a; acme.op d, b;")]
struct Op;

fn main() {}
