use ptx_instructions::Unparse;

#[derive(Unparse)]
struct A(Option<u32>, Option<u32>);

fn main() {}
