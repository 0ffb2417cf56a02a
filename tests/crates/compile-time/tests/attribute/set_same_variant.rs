use ptx_instructions::ptx;

#[ptx("acme.op.mode d; .mode = { .a::b, .a_b };")]
struct Op;

fn main() {}
