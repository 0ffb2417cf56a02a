use ptx_instructions::ptx;

#[ptx("acme.op d; since 7;")]
struct Op;

fn main() {}
