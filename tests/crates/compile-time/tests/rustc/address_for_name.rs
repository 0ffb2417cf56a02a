fn main() {
    let a: ptx_instructions::Address = "[p]".parse().unwrap();
    let _ = ptx_quote::statements!("ld.u32 r, [#a];");
}
