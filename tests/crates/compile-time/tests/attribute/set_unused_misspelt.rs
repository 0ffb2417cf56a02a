use ptx_instructions::ptx;

#[ptx("acme.op.widht d; .width = { .x4, .x8 };")]
struct Op;

fn main() {}
