fn main() {
    let _ = ptx_quote::statements!("acme.nop;");
}
