use ptx_instructions::ptx;

#[ptx("acme.op d, a{.sel};")]
struct Op;

fn main() {}
