use ptx_instructions::ptx;

#[ptx("acme.op d, é;")]
struct Op;

fn main() {}
