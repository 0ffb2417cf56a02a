fn main() {
    let _ = ptx_quote::statements!("add.u32 a, a, 1;", n = 2);
}
