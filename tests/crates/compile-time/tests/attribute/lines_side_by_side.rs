use ptx_instructions::ptx;

#[ptx("fence.sc.gpu; bar.sync a;")]
struct A;

fn main() {}
