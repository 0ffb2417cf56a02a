ptx_quote::include_ptx!("faulty.ptx");

fn main() {
    k::Args { n: 1 }.to_bytes();
}
