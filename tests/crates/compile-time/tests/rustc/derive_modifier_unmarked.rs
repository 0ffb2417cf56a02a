use ptx_instructions::{Parse, Type};

#[derive(Parse)]
struct A {
    ty: Type,
}

fn main() {}
