use ptx_instructions::ptx;

#[derive(PartialEq)]
#[ptx("acme.op d;")]
struct Op;

fn main() {}
