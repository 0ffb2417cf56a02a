use ptx_instructions::{Instruction, ptx};

#[ptx]
enum A {
    Standard(Instruction),
}

fn main() {}
