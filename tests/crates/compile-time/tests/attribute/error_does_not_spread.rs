use ptx_instructions::ptx;

#[ptx("acme.op{.sat d;")]
struct Op;

#[ptx]
enum Acme {
    Op(Op),
}

fn main() {
    println!("{}", "acme.op %r1;".parse::<Op>().unwrap());
    println!("{}", "acme.op %r1;".parse::<Acme>().unwrap());
}
