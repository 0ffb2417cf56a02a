//! `ptx-tools syntax`.

use std::io::Write;

use ptx_instructions::vendor::Erased;
use ptx_instructions::{InstructionSet, Syntax, export_isa, parse_recovering_as};
use serde_json::{Value, json};

use crate::report::status::{Outcome, output, refuse};

#[derive(clap::Args)]
pub struct Args {
    /// Write the declarations as JSON; without a name, the whole ISA
    #[arg(long)]
    json: bool,
    /// An instruction such as ld or mbarrier.test_wait, the start of one, its struct's name, a directive such as
    /// .maxntid, or a special register such as %laneid
    #[arg(required_unless_present = "json")]
    name: Option<String>,
}

pub fn run(args: &Args) -> Outcome {
    let Some(name) = args.name.as_deref() else {
        return output(|out| writeln!(out, "{}", export_isa::<Erased>()));
    };
    let (isa, instructions) = (export_isa::<Erased>(), find(name));
    // An instruction wins over a directive or a register that is given without its first character.
    let means = |each: &&Value| {
        let word = text(&each["name"]);
        word == name || instructions.is_empty() && word[1..] == *name
    };
    let directives: Vec<_> = list(&isa["directives"]).filter(means).collect();
    let registers = list(&isa["special_registers"]);
    let registers: Vec<_> =
        registers.filter(|each| means(each) || has_member(each, name)).collect();
    let mut pages: Vec<_> = instructions.iter().map(page).collect();
    pages.extend(directives.iter().copied().map(directive_page));
    pages.extend(registers.iter().copied().map(register_page));
    if pages.is_empty() {
        return Err(refuse(unknown(name)));
    }
    if !args.json {
        return output(|out| out.write_all(pages.join("\n").as_bytes()));
    }
    let identity = |syntax: &Syntax| (syntax.module_path(), syntax.type_name());
    let is_found =
        |syntax: &Syntax| instructions.iter().any(|found| identity(found) == identity(syntax));
    let found =
        Erased::syntax().zip(list(&isa["instructions"])).filter(|(syntax, _)| is_found(syntax));
    let part = json!({
        "format": isa["format"],
        "isa": isa["isa"],
        "instructions": found.map(|(_, exported)| exported).collect::<Vec<_>>(),
        "directives": directives,
        "special_registers": registers,
    });
    output(|out| writeln!(out, "{part}"))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Whether the name is that of a component of this register, or of a member of its run.
fn has_member(register: &Value, name: &str) -> bool {
    let rest = name.split('.').next().and_then(|name| name.strip_prefix(text(&register["name"])));
    match register["count"].as_u64() {
        Some(count) => rest.is_some_and(|rest| rest.parse().is_ok_and(|index: u64| index < count)),
        None => rest == Some(""),
    }
}

/// The parser and the checker know what a misspelling may mean.
fn unknown(name: &str) -> String {
    let (kind, text) = match name.chars().next() {
        Some('.') => ("directive", format!("{name} 1")),
        Some('%') => {
            ("special register", format!(".entry k() {{ .reg .b32 r; mov.b32 r, {name}; }}"))
        }
        _ => ("instruction", format!(".entry k() {{ {name}; }}")),
    };
    let text = format!(".version 9.0 .target sm_90 {text}");
    let faults = parse_recovering_as::<Erased>(&text).check(&text);
    match faults.first().and_then(|fault| fault.suggestion()) {
        Some(meant) => format!("unknown {kind} {name}; did you mean {meant}?"),
        None => format!("unknown {kind} {name}"),
    }
}

/// The declarations of this name. Failing that, those whose name starts with it, or the longest that
/// it starts with, so that a whole head such as `ld.global.u32` finds its instruction.
fn find(name: &str) -> Vec<Syntax> {
    let with = |test: &dyn Fn(&str) -> bool| {
        let found = Erased::syntax().filter(|syntax| {
            test(syntax.type_name()) || syntax.mnemonics().iter().any(|opcode| test(opcode))
        });
        Some(found.collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    let starts = std::iter::once(name).chain(name.rmatch_indices('.').map(|(at, _)| &name[..at]));
    let mut found = starts.filter_map(|start| {
        with(&|opcode| opcode == start).or_else(|| {
            with(&|opcode| opcode.strip_prefix(start).is_some_and(|rest| rest.starts_with('.')))
        })
    });
    found.next().unwrap_or_default()
}

fn page(syntax: &Syntax) -> String {
    let examples: String =
        syntax.examples().iter().map(|example| format!("example {example}\n")).collect();
    format!("// {}\n{syntax}\n{examples}", syntax.type_name())
}

fn directive_page(directive: &Value) -> String {
    let places = list(&directive["places"]).map(text).collect::<Vec<_>>().join(", ");
    let (syntax, gates) = (text(&directive["syntax"]), gate_lines(directive));
    format!("// A directive\n{syntax}\nin {places};\n{gates}")
}

fn register_page(register: &Value) -> String {
    let if_set = |key: &str, words: &'static str| if register[key] == true { words } else { "" };
    let divergent = if_set("divergent", "// The threads of a warp may read different values.\n");
    let volatile = if_set("volatile", "// A thread may read another value each time.\n");
    let count = register["count"].as_u64().map_or(String::new(), |count| format!("<{count}>"));
    let (name, vector, ty) =
        (text(&register["name"]), if_set("vector", ".v4"), text(&register["type"]));
    let gates = gate_lines(register);
    format!("// A special register\n{divergent}{volatile}{name}{count}: {vector}{ty};\n{gates}")
}

/// The gates of something exported, in the notation.
fn gate_lines(exported: &Value) -> String {
    let option = |option: &Value| {
        let words = [&option["version"]].into_iter().chain(list(&option["targets"]));
        words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    let line = |gate: &Value| {
        let options: Vec<_> = list(&gate["any"]).map(option).collect();
        format!("{} {};\n", text(&gate["kind"]), options.join(" | "))
    };
    list(&exported["gates"]).map(line).collect()
}
