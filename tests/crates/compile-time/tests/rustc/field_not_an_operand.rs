use ptx_instructions::ptx;

#[ptx("acme.op d;")]
struct Op {
    d: String,
}

fn main() {}
