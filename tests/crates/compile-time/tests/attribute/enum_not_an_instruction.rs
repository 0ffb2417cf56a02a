use ptx_core::ptx;

#[ptx]
enum Acme {
    Text(String),
}

fn main() {}
