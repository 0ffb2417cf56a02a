use ptx_instructions::ptx;

#[ptx(acme.op)]
struct Op;

fn main() {}
