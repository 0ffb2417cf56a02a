use ptx_instructions::{Instruction, ptx};

#[ptx]
enum Acme {
    #[ptx(flaten)]
    Standard(Instruction),
}

fn main() {}
