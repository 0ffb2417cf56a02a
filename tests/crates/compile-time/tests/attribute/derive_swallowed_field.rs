use ptx_instructions::{Name, Parse};

#[derive(Parse)]
struct A {
    first: Vec<Name>,
    last: Name,
}

fn main() {}
