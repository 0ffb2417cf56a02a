//! Instructions of two vendors whose variants have the same names, and statements of each.

use fastrand::Rng;

use crate::derived::Derived;
use crate::{compiles, expand, pick};

const MODIFIERS: [(&str, &str, &str, &[&str]); 5] = [
    ("{.sat}", "", "pub sat: bool,", &["", ".sat"]),
    ("<.scope>", "", "pub scope: Option<Scope>,", &["", ".gpu", ".cta"]),
    (".type", ".type: Type = { .u32, .b32 };", "pub ty: Type,", &[".u32", ".b32"]),
    ("{.rnd}", ".rnd: Rounding = { .rn, .rz };", "pub rnd: Option<Rounding>,", &["", ".rz"]),
    (".x2", "", "", &[".x2"]),
];

/// An operand as the line has it, the type of its field, and Rust expressions for texts of it.
fn operand(random: &mut Rng, name: &str, types: &[&Derived]) -> (String, String, Vec<String>) {
    let plain = |line: String, ty: &str, texts: &[&str]| {
        (line, ty.to_owned(), texts.iter().map(|text| format!("{text:?}")).collect())
    };
    match random.u8(..6) {
        0 => plain(format!("[{name}]"), "Address", &["[r]", "[ %r1 + 4 ]"]),
        1 => plain(name.to_owned(), "Name", &["r", "$l"]),
        2 => plain(name.to_owned(), "u32", &["7", "0x10"]),
        3 => plain(name.to_owned(), "Operand", &["_x", "1.5", "{r, %r1}"]),
        _ => {
            let own = pick(random, types);
            (
                name.to_owned(),
                format!("Own<{}>", own.name),
                own.values.iter().map(|value| format!("{value}.to_text()")).collect(),
            )
        }
    }
}

/// The item, and the calls that test it. `None` if it does not compile.
fn declaration(
    random: &mut Rng,
    vendor: &str,
    number: usize,
    types: &[&Derived],
) -> Option<(String, String)> {
    let name = format!("{vendor}{number}");
    let opcode = format!("{}.op{number}", vendor.to_lowercase());
    let (mut line, mut rest, mut fields, mut names) =
        (opcode.clone(), String::new(), String::new(), String::new());
    let mut samples = vec![(opcode, Vec::new()); 3];
    for (written, set, field, words) in MODIFIERS {
        if random.bool() {
            (line, rest, fields) = (line + written, rest + set, fields + field);
            samples.iter_mut().for_each(|(head, _)| *head += pick(random, words));
        }
    }
    let (count, mut has_own) = (random.usize(..4), false);
    for (position, label) in ["a", "b", "c"].into_iter().take(count).enumerate() {
        let (written, ty, texts) = operand(random, label, types);
        let is_optional = position > 0 && position + 1 == count && random.bool();
        line += &if is_optional {
            format!("{{, {written}}}")
        } else {
            format!("{} {written}", if position > 0 { "," } else { "" })
        };
        fields += &format!(
            "pub {label}: {},",
            if is_optional { format!("Option<{ty}>") } else { ty.clone() }
        );
        names += &format!("HasNames::names(&self.{label}, all);");
        has_own |= ty.starts_with("Own");
        for (_, operands) in &mut samples {
            if !is_optional || random.bool() {
                operands.push(texts[random.usize(..texts.len())].clone());
            }
        }
        let role = match ty.as_str() {
            "u32" => "X: const;",
            "Name" => "X: modify;",
            _ => "",
        };
        rest += &pick(random, &["", "", "X: read;", role, "X: read write;"]).replace('X', label);
    }
    rest += pick(random, &["", "", "flow branch;", "flow exit or next;", "effects: none;"]);
    let item = format!(
        "pub struct {name} {}",
        if has_own || random.bool() { format!("{{ {fields} }}") } else { ";".to_owned() }
    );
    let notation = format!("{:?}", format!("{line}; {rest}"));
    if !compiles(&expand::attribute(
        notation.parse().unwrap(),
        item.parse().unwrap(),
        syn::parse_quote!(ptx),
    )) {
        return None;
    }
    let item = format!(
        "#[ptx({notation})] {item}\nimpl HasNames for {name} {{ fn names(&self, all: &mut Vec<Name>) {{ {names} }} }}\n"
    );
    let call = |(head, operands): &(String, Vec<String>)| {
        let operands: String = operands.iter().map(|text| format!("&{text}, ")).collect();
        format!("    survives::<{name}, {vendor}, All>({head:?}, &[{operands}]);\n")
    };
    Some((item, samples.iter().map(call).collect()))
}

pub fn source(random: &mut Rng, types: &[Derived], count: usize) -> String {
    let types: Vec<_> = types.iter().filter(|each| each.is_closed).collect();
    let (mut source, mut calls) = (String::new(), String::new());
    for vendor in ["Va", "Vb"] {
        let mut variants = String::new();
        for number in 0..count / 2 {
            let (item, own_calls) = (0..100)
                .find_map(|_| declaration(random, vendor, number, &types))
                .expect("most declarations compile");
            (source, calls) = (source + &item, calls + &own_calls);
            let variant = ["Add", "Exit", "Ret"]
                .get(number)
                .map_or(format!("Op{number}"), |name| (*name).to_owned());
            variants += &format!("{variant}(Box<{vendor}{number}>), ");
        }
        source += &format!(
            "#[ptx] pub enum {vendor} {{ {variants} #[ptx(flatten)] Standard(Instruction) }}\n"
        );
    }
    source += "#[ptx] pub enum All { #[ptx(flatten)] A(Va), #[ptx(flatten)] B(Vb) }\n";
    format!(
        "{source}#[test]\nfn declared_instructions_survive_text_json_and_edits() {{\n{calls}}}\n"
    )
}
