use ptx_instructions::ptx;

#[ptx("acme.op.a d; .a = { .b }; .b = { .a };")]
struct Op;

fn main() {}
