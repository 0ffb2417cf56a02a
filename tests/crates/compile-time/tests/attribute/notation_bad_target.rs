use ptx_instructions::ptx;

#[ptx("acme.op d; since sm80;")]
struct Op;

fn main() {}
