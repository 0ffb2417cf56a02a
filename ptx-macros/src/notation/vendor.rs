//! What an instruction set says about itself: its targets and special registers.

use super::scanner::{Result, Scanner, is_word_character, without_comments};

#[derive(Default)]
pub(crate) struct Vendor {
    /// Each target, with those whose features it has.
    pub(crate) targets: Vec<(String, Vec<String>)>,
    pub(crate) registers: Vec<Register>,
}

pub(crate) struct Register {
    pub(crate) name: String,
    pub(crate) count: Option<u32>,
    pub(crate) vector: bool,
    pub(crate) ty: String,
}

pub(crate) fn vendor(text: &str) -> Result<Vendor> {
    let text = without_comments(text);
    let mut scanner = Scanner::new(&text);
    let mut vendor = Vendor::default();
    while scanner.next_statement() {
        if scanner.keyword("target") {
            let name = target(&mut scanner)?;
            let includes = if scanner.eat("=") { scanner.list(target)? } else { Vec::new() };
            vendor.targets.push((name, includes));
        } else if scanner.keyword("special") {
            vendor.registers.push(register(&mut scanner)?);
        } else {
            return Err(scanner.expected(
                "`target name = sm_80` or `special %name: .u32`; syntax lines go on a struct",
            ));
        }
        scanner.end_statement()?;
    }
    Ok(vendor)
}

fn target(scanner: &mut Scanner<'_>) -> Result<String> {
    scanner.blanks();
    scanner.word()
}

fn register(scanner: &mut Scanner<'_>) -> Result<Register> {
    scanner.expect("%")?;
    let name = format!("%{}", scanner.take_while(is_word_character));
    let mut count = None;
    if scanner.eat("<") {
        count = Some(
            u32::try_from(scanner.integer()?)
                .map_err(|_| scanner.fault("this count is out of range"))?,
        );
        scanner.expect(">")?;
    }
    scanner.expect(":")?;
    let vector = scanner.eat(".v4");
    Ok(Register { name, count, vector, ty: scanner.dotted()? })
}
