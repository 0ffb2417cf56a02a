use ptx_instructions::ptx;

#[ptx("acme.op{.sat}{.relu} d; where .sat excludes .rleu;")]
struct Op;

fn main() {}
