use ptx_instructions::ptx;

#[ptx]
enum Mode {
    Fast,
    #[ptx(".fast")]
    Quick,
}

fn main() {}
