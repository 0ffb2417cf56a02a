use ptx_instructions::ptx;

#[ptx("x.e t;  t: label;  effects: none;")]
struct A;

fn main() {}
