use ptx_instructions::ptx;

#[ptx("acme.op.width d; .width = { .x4, .x8, .x4 };")]
struct Op;

fn main() {}
