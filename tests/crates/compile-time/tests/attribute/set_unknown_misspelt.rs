use ptx_instructions::ptx;

#[ptx("acme.op<.scpoe> d;")]
struct Op;

fn main() {}
