use ptx_instructions::ptx;

#[ptx("acme.op d;")]
fn op() {}

fn main() {}
