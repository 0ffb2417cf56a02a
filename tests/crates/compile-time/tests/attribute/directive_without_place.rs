use ptx_instructions::ptx;

#[ptx(".acme_bank number;")]
struct Bank {
    number: u32,
}

fn main() {}
