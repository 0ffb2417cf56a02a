use ptx_instructions::ptx;

#[ptx("
    acme.op{.sat} d, a;
    b: .u32;
    since 7;
    a: relaxd;
    where .sta needs a;
")]
struct Op;

fn main() {}
