use ptx_instructions::ptx;

#[ptx("acme.op.width d; .width = { .x4 }; .width = { .x8 };")]
struct Op;

fn main() {}
