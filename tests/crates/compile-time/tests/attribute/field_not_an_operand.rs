use ptx_core::ptx;

#[ptx("acme.op d;")]
struct Op {
    d: String,
}

fn main() {}
