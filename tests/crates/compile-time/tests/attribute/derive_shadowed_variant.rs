use ptx_instructions::{Name, Parse};

#[derive(Parse)]
enum A {
    Plain(Name),
    Indexed(Name, #[parse(before = "[", after = "]")] u32),
}

fn main() {}
