ptx_quote::include_ptx!(PATH);

fn main() {}
