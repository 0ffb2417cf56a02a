use ptx_instructions::{Instruction, ptx};

#[ptx("acme.nop;")]
struct Nop;

#[ptx]
enum Acme {
    Nop(Nop),
    #[ptx(flatten)]
    Standard(Instruction),
}

fn main() {
    let _ = ptx_quote::statements!(set = Acme, "acme.nop 1, 2;");
}
