use ptx_instructions::{Name, Type};
use ptx_quote::module;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = module!(".version 8.0 .target sm_80 .entry k() { mov.#ty x, #a; }");
}

fn main() {}
