use ptx_instructions::ptx;

#[ptx("acme.op d, a, a;")]
struct Op;

fn main() {}
