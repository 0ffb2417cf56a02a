use ptx_instructions::ptx;

#[ptx("acme.op.scope d; .scope: String = { .cta };")]
struct Op;

fn main() {}
