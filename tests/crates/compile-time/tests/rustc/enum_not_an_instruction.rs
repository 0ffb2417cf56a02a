use ptx_instructions::ptx;

#[ptx]
enum Acme {
    Text(String),
}

fn main() {}
