ptx_quote::include_ptx!("over_aligned.ptx");

fn main() {
    let mut args = k::Args { n: 1, map: [0; 128] };
    assert_eq!(args.pointers().len(), 2);
    args.to_bytes();
}
