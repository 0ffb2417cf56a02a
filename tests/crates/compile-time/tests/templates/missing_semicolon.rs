use ptx_instructions::{Name, Type};
use ptx_quote::statements;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = statements!("mov.#ty #a, #b
        ret;");
}

fn main() {}
