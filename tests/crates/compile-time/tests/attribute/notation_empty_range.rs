use ptx_instructions::ptx;

#[ptx("acme.op d, n; n: const in 8..=1;")]
struct Op;

fn main() {}
