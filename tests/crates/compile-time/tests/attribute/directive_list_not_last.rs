use ptx_instructions::ptx;

#[ptx(".x_list a, b;  in module;")]
struct A {
    a: Vec<u32>,
    b: u32,
}

fn main() {}
