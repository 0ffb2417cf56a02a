use ptx_instructions::ptx;

#[ptx("acme.op<.sat> d;")]
struct Op;

fn main() {}
