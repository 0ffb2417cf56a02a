use ptx_instructions::{Name, Type};
use ptx_quote::instruction;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = {
        let code = "1; trap";
        instruction!("mov.u32 #a, #code;")
    };
}

fn main() {}
