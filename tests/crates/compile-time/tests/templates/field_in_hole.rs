fn main() {
    let _ = ptx_quote::statements!("add.u32 #s.dest, a, 1;");
}
