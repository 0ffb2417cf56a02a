//! `ptx-tools syntax`.

use std::io::Write;

use ptx_instructions::{Syntax, parse_recovering_as};
use serde_json::Value;

use crate::export::words::{Directive, Register, directives, registers};
use crate::export::{export_isa, export_some};
use crate::outcome::{Outcome, output, refuse};
use crate::set::Set;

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

pub fn run<I: Set>(args: &Args) -> Outcome {
    let Some(name) = args.name.as_deref() else {
        return output(|out| writeln!(out, "{}", export_isa::<I>()));
    };
    let instructions = find::<I>(name);
    // An instruction wins over a directive or a register that is given without its first character.
    let means = |word: &str| word == name || instructions.is_empty() && word[1..] == *name;
    let directives = Vec::from_iter(directives::<I>().filter(|each| means(each.name)));
    let registers = Vec::from_iter(registers::<I>().filter(|each| {
        means(each.name) || each.declared.is_named(name.split('.').next().unwrap_or(name))
    }));
    let pages = Vec::from_iter(
        instructions
            .iter()
            .map(page)
            .chain(directives.iter().map(directive_page))
            .chain(registers.iter().map(register_page)),
    );
    if pages.is_empty() {
        return Err(refuse(unknown::<I>(name)));
    }
    let is_found = |syntax: &Syntax| {
        instructions.iter().any(|found| {
            (found.module_path(), found.type_name()) == (syntax.module_path(), syntax.type_name())
        })
    };
    output(|out| match args.json {
        true => writeln!(out, "{}", export_some::<I>(&is_found, directives, registers)),
        false => out.write_all(pages.join("\n").as_bytes()),
    })
}

/// The parser and the checker know what a misspelling may mean.
fn unknown<I: Set>(name: &str) -> String {
    let (kind, text) = match name.chars().next() {
        Some('.') => ("directive", format!("{name} 1")),
        Some('%') => {
            ("special register", format!(".entry k() {{ .reg .b32 r; mov.b32 r, {name}; }}"))
        }
        _ => ("instruction", format!(".entry k() {{ {name}; }}")),
    };
    let text = format!(".version 9.0 .target sm_90 {text}");
    let faults = parse_recovering_as::<I>(&text).check(&text);
    let meant = faults.first().and_then(|fault| fault.suggestion());
    format!(
        "unknown {kind} {name}{}",
        meant.map_or(String::new(), |meant| format!("; did you mean {meant}?"))
    )
}

/// The declarations of this name. Failing that, those whose name starts with it, or the longest that
/// it starts with, so that a whole head such as `ld.global.u32` finds its instruction.
fn find<I: Set>(name: &str) -> Vec<Syntax> {
    let with = |test: &dyn Fn(&str) -> bool| {
        let found = I::syntax().filter(|syntax| {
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

fn directive_page(Directive { syntax, places, gates, .. }: &Directive) -> String {
    format!("// A directive\n{syntax}\nin {};\n{}", places.join(", "), gate_lines(gates))
}

fn register_page(register: &Register) -> String {
    let Register { name, count, ty, gates, .. } = register;
    let (count, vector) = (
        count.map_or(String::new(), |count| format!("<{count}>")),
        if register.vector { ".v4" } else { "" },
    );
    let divergent = if register.divergent {
        "// The threads of a warp may read different values.\n"
    } else {
        ""
    };
    let volatile =
        if register.volatile { "// A thread may read another value each time.\n" } else { "" };
    format!(
        "// A special register\n{divergent}{volatile}{name}{count}: {vector}{ty};\n{}",
        gate_lines(gates)
    )
}

/// Exported gates in the notation.
fn gate_lines(gates: &Value) -> String {
    fn each(list: &Value) -> impl Iterator<Item = &Value> {
        list.as_array().into_iter().flatten()
    }
    let option = |option: &Value| {
        Vec::from_iter(
            [&option["version"]]
                .into_iter()
                .chain(each(&option["targets"]))
                .filter_map(Value::as_str),
        )
        .join(" ")
    };
    each(gates)
        .map(|gate| {
            format!(
                "{} {};\n",
                gate["kind"].as_str().unwrap_or_default(),
                Vec::from_iter(each(&gate["any"]).map(option)).join(" | ")
            )
        })
        .collect()
}
