use ptx_instructions::ptx;

#[ptx("acme.op d;  effects: write(carry);")]
struct Op;

fn main() {}
