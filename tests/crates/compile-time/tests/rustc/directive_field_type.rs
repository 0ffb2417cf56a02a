use ptx_instructions::ptx;

#[ptx(".acme_bank number;  in module;")]
struct Bank {
    number: String,
}

fn main() {}
