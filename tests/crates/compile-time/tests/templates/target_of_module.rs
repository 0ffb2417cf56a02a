use ptx_instructions::{Name, Type};
use ptx_quote::module;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = module!(".version 8.0 .target sm_75 .entry k() { redux.sync.add.#ty #a, #b, -1; }");
}

fn main() {}
