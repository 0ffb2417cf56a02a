fn main() {
    let n = 1;
    let _ = ptx_quote::statements!("#(add.u32 r, r, #n;)*");
}
