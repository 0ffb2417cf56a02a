use ptx_instructions::ptx;

#[ptx("acme.op d;")]
enum Mode {
    Fast,
}

fn main() {}
