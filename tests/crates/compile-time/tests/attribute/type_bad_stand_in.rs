use ptx_instructions::ptx;

#[ptx("acme.op.fp6 d;  type .fp6 = .e3m2;  d: .fp6;")]
struct Op;

fn main() {}
