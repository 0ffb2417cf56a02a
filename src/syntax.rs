//! `ptx-tools syntax`.

use std::io::Write;

use ptx_instructions::{Parser, Syntax};

use crate::outcome::{Failure, Outcome, output, tell};
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// An instruction such as ld or mbarrier.test_wait, the start of one, or its struct's name
    name: String,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let name = args.name.as_str();
    let found = find::<I>(name);
    if found.is_empty() {
        let reason = Parser::new(&format!("{name};"))
            .parse::<I>()
            .err()
            .filter(|error| error.code() == "unknown-opcode");
        let reason = reason.map_or_else(
            || format!("unknown instruction {name}"),
            |error| error.message().to_owned(),
        );
        tell(&format!("error: {reason}\n"));
        return Err(Failure::Call);
    }
    let pages: Vec<String> = found.iter().map(page).collect();
    output(|out| out.write_all(pages.join("\n").as_bytes()))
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
