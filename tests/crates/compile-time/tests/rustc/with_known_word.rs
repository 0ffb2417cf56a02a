use ptx_instructions::ptx;

#[ptx("with .volatile;")]
struct A(ptx_instructions::isa::Ld);

fn main() {}
