//! Structs and enums with `Parse` and `Unparse`, and values of them.

use fastrand::Rng;

use crate::{compiles, expand, pick};

pub struct Derived {
    pub name: String,
    /// Rust expressions.
    pub values: Vec<String>,
    /// Whether it stands in brackets, so that nothing beside it can be taken for a part of it.
    pub is_closed: bool,
    /// Whether it has a keyword, which an operand would take for a name.
    pub has_keyword: bool,
}

const TEXTS: [&str; 14] =
    ["", "", "", "", "lsl", "by ", ",", ":", " = ", "->", "<", "/", "*", ".row"];
const VALUES: usize = 6;

/// A type, and for each sample a value of it.
fn leaf(random: &mut Rng, earlier: &[Derived]) -> (String, Vec<String>) {
    let of = |random: &mut Rng, ty: &str, values: &[&str]| {
        (ty.to_owned(), (0..VALUES).map(|_| pick(random, values).to_owned()).collect())
    };
    let nested: Vec<_> =
        earlier.iter().filter(|each| each.is_closed && !each.has_keyword).take(6).collect();
    match random.u8(..8) {
        0..=2 => {
            of(random, "Name", &["name(\"r\")", "name(\"%r1\")", "name(\"_x\")", "name(\"$l\")"])
        }
        3 => of(random, "u32", &["0", "7", "4000000000"]),
        4 => of(random, "i64", &["1", "-2"]),
        5 => of(random, "Scope", &["Scope::Gpu", "Scope::Cta"]),
        6 if !nested.is_empty() => {
            let inner = pick(random, &nested);
            (inner.name.clone(), inner.values.clone())
        }
        _ => of(random, "StringLiteral", &["StringLiteral::new(\"a b\").unwrap()"]),
    }
}

/// The fields in parentheses, the values of them, and how many there are.
fn fields(random: &mut Rng, earlier: &[Derived]) -> (String, Vec<String>, usize) {
    let (mut fields, mut values, count) =
        (String::new(), vec![String::new(); VALUES], random.usize(1..=3));
    for _ in 0..count {
        let (mut ty, leaves) = leaf(random, earlier);
        let after = if random.u8(..4) == 0 { pick(random, &TEXTS) } else { "" };
        let mut options = format!("before = {:?}, after = {after:?}", pick(random, &TEXTS));
        if ty == "Scope" {
            options += ", modifier";
        }
        let wrapper = random.u8(..5);
        for (value, leaf) in values.iter_mut().zip(&leaves) {
            *value += &match wrapper {
                0 if random.bool() => "None, ".to_owned(),
                0 => format!("Some({leaf}), "),
                1 => format!("vec![{}], ", leaves[..random.usize(..3)].join(", ")),
                _ => format!("{leaf}, "),
            };
        }
        if wrapper == 0 {
            ty = format!("Option<{ty}>");
        } else if wrapper == 1 {
            (ty, options) = (
                format!("Vec<{ty}>"),
                format!("{options}, separator = {:?}", pick(random, &["", ",", "/"])),
            );
        }
        fields += &format!("#[parse({options})] pub {ty}, ");
    }
    (fields, values, count)
}

pub fn source(random: &mut Rng, count: usize) -> (Vec<Derived>, String) {
    let (mut all, mut source, mut checks, mut refused) =
        (Vec::new(), String::new(), String::new(), 0);
    while all.len() < count {
        let (name, is_closed) = (format!("D{}", all.len()), random.bool());
        let around = if is_closed { r#"#[parse(before = "(", after = ")")]"# } else { "" };
        let (first, mut values, length) = fields(random, &all);
        let names = |path: &str, length| {
            let fields: Vec<_> = (0..length).map(|number| format!("f{number}")).collect();
            format!(
                "{path}({}) => {{ {} }}",
                fields.join(", "),
                fields.iter().map(|field| format!("{field}.names(all);")).collect::<String>()
            )
        };
        let (item, arms) = if random.u8(..4) == 0 {
            let (second, others, other_length) = fields(random, &all);
            values = values
                .iter()
                .zip(&others)
                .map(|(a, b)| {
                    if random.bool() {
                        format!("{name}::A({a})")
                    } else {
                        format!("{name}::B({b})")
                    }
                })
                .collect();
            (
                format!("{around} pub enum {name} {{ A({first}), B({second}) }}")
                    .replace("] pub ", "] ")
                    .replacen("enum", "pub enum", usize::from(is_closed)),
                names("Self::A", length) + &names("Self::B", other_length),
            )
        } else {
            values = values.iter().map(|value| format!("{name}({value})")).collect();
            (format!("{around} pub struct {name}({first});"), names("Self", length))
        };
        let root = || syn::parse_quote!(ptx);
        if !compiles(&expand::parse(item.parse().unwrap(), root()))
            || !compiles(&expand::unparse(item.parse().unwrap(), root()))
        {
            refused += 1;
            continue;
        }
        source += &format!("#[derive(Clone, Debug, PartialEq, Parse, Unparse)] {item}\n");
        source += &format!(
            "impl HasNames for {name} {{ fn names(&self, all: &mut Vec<Name>) {{ match self {{ {arms} }} }} }}\n"
        );
        checks += &format!("    reads_back({item:?}, &[{}]);\n", values.join(", "));
        all.push(Derived {
            name,
            values,
            is_closed,
            has_keyword: item.contains("lsl") || item.contains("by "),
        });
    }
    assert!(refused < 2 * count, "the derives refused {refused} types");
    (all, format!("{source}#[test]\nfn derived_types_read_what_they_print() {{\n{checks}}}\n"))
}
