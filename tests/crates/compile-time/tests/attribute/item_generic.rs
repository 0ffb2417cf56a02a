use ptx_instructions::ptx;

#[ptx("acme.op d;")]
struct Op<T> {
    d: T,
}

fn main() {}
