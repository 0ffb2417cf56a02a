use ptx_instructions::ptx;

#[ptx("")]
struct Op;

fn main() {}
