use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a PTX file")?;
    let text = std::fs::read_to_string(path)?;
    let module = ptx_instructions::parse(&text)?;
    for fault in module.check() {
        eprintln!("{fault}");
    }
    print!("{module}");
    Ok(())
}
