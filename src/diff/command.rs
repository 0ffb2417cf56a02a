//! `ptx-tools diff`.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Style};
use ptx_instructions::text::LineIndex;
use ptx_instructions::vendor::Erased;
use ptx_instructions::{Module, Span};
use ptx_passes::extract_reachable;

use super::compare::{Change, Hunk, Line, hunks_with};
use super::stat;
use super::unit_names::UnitNames;
use crate::commands::function_name::Chooser;
use crate::demangle::with_plain_name;
use crate::files::input::Input;
use crate::report::status::{Failure, Outcome, escaped_line, output, output_exactly, refuse};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the modules are the same, 1 if they differ, 2 for trouble."
)]
pub struct Args {
    /// Show how each function's instructions, registers and memory have changed, with totals
    #[arg(long)]
    stat: bool,
    /// Compare only this kernel and what it reaches; the name may be demangled, or a pattern with * and ?
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
    /// The old PTX file, or - for standard input
    old: PathBuf,
    /// The new one
    new: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    if args.old == args.new && args.old.as_os_str() == "-" {
        return Err(refuse("standard input can be read only once, but `-` is given twice"));
    }
    let read = |path| {
        let parsed = Input::open(path).and_then(|input| Ok((input.parse::<Erased>()?, input)));
        parsed.map_err(|_| Failure::Call)
    };
    let ((mut old, old_input), (mut new, new_input)) = (read(&args.old)?, read(&args.new)?);
    let names = UnitNames::new([&old, &new]);
    if !args.kernel.is_empty() {
        let keys = chosen([&old, &new], &args.kernel, &names)?;
        let part = |module: Module<Erased>, input: &Input| {
            let kernels = module.kernels().filter(|kernel| keys.contains(names.key(&kernel.name)));
            let kernels: Vec<_> = kernels.map(|kernel| kernel.name.to_string()).collect();
            let part = extract_reachable(module, &kernels);
            part.map(|part| part.module).map_err(|error| input.fail(&[error]).max(Failure::Call))
        };
        (old, new) = (part(old, &old_input)?, part(new, &new_input)?);
    }
    let hunks = hunks_with(&old, &new, &names);
    if hunks.is_empty() {
        return Ok(());
    }
    if args.stat {
        output(|out| stat::write([&old, &new], &hunks, &names, out))?;
    } else {
        output_exactly(|out| write(&hunks, [&old_input, &new_input], out))?;
    }
    Err(Failure::Faults)
}

/// The keys of the kernels that the user means. One that both modules have is one candidate, under either name.
fn chosen(
    [old, new]: [&Module<Erased>; 2],
    wanted: &[String],
    names: &UnitNames,
) -> Outcome<HashSet<String>> {
    let newer: HashMap<_, _> =
        new.kernels().map(|kernel| (names.key(&kernel.name), kernel.name.as_str())).collect();
    let removed = old.kernels().filter(|kernel| !newer.contains_key(names.key(&kernel.name)));
    let wanted = wanted.iter().map(|name| newer.get(names.key(name)).copied().unwrap_or(name));
    let chosen = Chooser::new(new.kernels().chain(removed)).choose(&wanted.collect::<Vec<_>>())?;
    Ok(chosen.iter().map(|name| names.key(name).to_owned()).collect())
}

fn write(hunks: &[Hunk], inputs: [&Input; 2], out: &mut dyn Write) -> io::Result<()> {
    let is_coloured = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let style = |colour: AnsiColor| if is_coloured { colour.on_default() } else { Style::new() };
    let is_for_people = is_coloured || io::stdout().is_terminal();
    let shown = |text: &str| if is_for_people { escaped_line(text) } else { text.to_owned() };
    let indexes = inputs.map(|input| LineIndex::new(&input.text));
    writeln!(out, "--- {}\n+++ {}", shown(&inputs[0].name), shown(&inputs[1].name))?;
    for Hunk { function, lines } in hunks {
        let extent = |side: usize, span: fn(&Line) -> Option<Span>| {
            let first = lines.iter().find_map(span);
            let first = first.map_or(0, |span| indexes[side].line(span.range().start));
            format!("{first},{}", lines.iter().filter_map(span).count())
        };
        let (old, new) = (extent(0, |line| line.old), extent(1, |line| line.new));
        let title = function.as_deref().map(|name| format!(" {}", with_plain_name(name)));
        let (title, cyan) = (shown(&title.unwrap_or_default()), style(AnsiColor::Cyan));
        writeln!(out, "{cyan}@@ -{old} +{new} @@{cyan:#}{title}")?;
        for Line { change, text, .. } in lines {
            let (sign, colour) = match change {
                Change::Kept => (' ', Style::new()),
                Change::Removed => ('-', style(AnsiColor::Red)),
                Change::Added => ('+', style(AnsiColor::Green)),
            };
            writeln!(out, "{colour}{sign}{}{colour:#}", shown(text))?;
        }
    }
    Ok(())
}
