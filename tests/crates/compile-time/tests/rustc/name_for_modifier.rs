use ptx_instructions::{Name, Type};
use ptx_quote::instruction;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = instruction!("mov.#b #a, 1;");
}

fn main() {}
