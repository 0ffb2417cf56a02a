use ptx_instructions::{Name, Type};
use ptx_quote::statements;

#[allow(unused)]
fn build(ty: Type, a: Name, b: Name) {
    let _ = statements!("{ .reg .f32 t;
        cvta.global.u64 t, #a; }");
}

fn main() {}
