use ptx_core::ptx;

#[ptx("acme.op.scope d; .scope: String = { .cta };")]
struct Op;

fn main() {}
