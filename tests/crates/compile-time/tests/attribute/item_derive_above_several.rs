use ptx_instructions::ptx;

/// An instruction.
#[derive(Clone, Debug, PartialEq)]
#[ptx("acme.op d;")]
struct Op;

#[ptx]
enum Set {
    Op(Op),
}

fn main() {}
