use ptx_instructions::ptx;

#[ptx("acme.op d a;")]
struct Op;

fn main() {}
