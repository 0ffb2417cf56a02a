use ptx_instructions::ptx;

#[ptx("acme.op.scope d; .scope: Scoep = { .cta };")]
struct Op;

fn main() {}
