use ptx_instructions::ptx;

#[ptx("with .scope;")]
struct A(ptx_instructions::isa::Ld);

fn main() {}
