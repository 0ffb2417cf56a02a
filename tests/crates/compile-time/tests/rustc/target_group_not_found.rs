use ptx_instructions::ptx;

#[ptx("acme.op d;  since queues!();")]
struct Op;

fn main() {}
