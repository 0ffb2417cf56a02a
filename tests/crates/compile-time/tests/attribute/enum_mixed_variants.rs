use ptx_instructions::{Instruction, ptx};

#[ptx]
enum Acme {
    #[ptx(flatten)]
    Standard(Instruction),
    Nop,
}

fn main() {}
