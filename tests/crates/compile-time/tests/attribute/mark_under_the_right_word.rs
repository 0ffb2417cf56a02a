use ptx_instructions::ptx;

// The mark is neither under the first `a` nor under a word that the message happens to quote.
#[ptx("acme.op d, a;  a: .u32 if a is constant;  effects: writes(carry) reads(cary);")]
struct Op;

fn main() {}
