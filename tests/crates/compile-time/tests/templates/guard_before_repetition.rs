fn main() {
    let _ = ptx_quote::statements!("@p #(add.u32 a, a, #i;)*", i = 0..2);
}
