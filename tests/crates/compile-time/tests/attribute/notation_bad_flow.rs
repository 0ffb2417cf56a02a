use ptx_instructions::ptx;

#[ptx("acme.op d; flow jump;")]
struct Op;

fn main() {}
