use ptx_instructions::{Name, Type};
use ptx_quote::function;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = function!(".entry #a() { .reg .b32 t; .reg .b64 t; }");
}

fn main() {}
