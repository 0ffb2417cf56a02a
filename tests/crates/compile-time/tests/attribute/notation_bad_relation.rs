use ptx_instructions::ptx;

#[ptx("acme.op{.a}{.b} d; where .a requires .b;")]
struct Op;

fn main() {}
