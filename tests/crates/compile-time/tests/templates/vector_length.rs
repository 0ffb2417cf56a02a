use ptx_instructions::{Name, Type};
use ptx_quote::instruction;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = instruction!("ld.v4.#ty {#a, #b}, [p];");
}

fn main() {}
