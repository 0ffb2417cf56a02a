//! `ptx-tools diff`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Style};
use ptx_instructions::Span;
use ptx_instructions::text::LineIndex;

use super::compare::{Change, Hunk, Line, hunks};
use super::stat;
use crate::demangle::with_plain_name;
use crate::files::input::Input;
use crate::report::status::{Failure, Outcome, escaped_line, output, output_exactly, refuse};
use crate::set::Set;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the modules are the same, 1 if they differ, 2 for trouble."
)]
pub struct Args {
    /// Show how each kernel's instruction mix, registers and shared memory have changed
    #[arg(long)]
    stat: bool,
    /// The old PTX file, or - for standard input
    old: PathBuf,
    /// The new one
    new: PathBuf,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    if args.old == args.new && args.old.as_os_str() == "-" {
        return Err(refuse("standard input can be read only once, but `-` is given twice"));
    }
    let read = |path| {
        let parsed = Input::open(path).and_then(|input| Ok((input.parse::<I>()?, input)));
        parsed.map_err(|_| Failure::Call)
    };
    let ((old, old_input), (new, new_input)) = (read(&args.old)?, read(&args.new)?);
    let hunks = hunks(&old, &new);
    if hunks.is_empty() {
        return Ok(());
    }
    if args.stat {
        output(|out| stat::write([&old, &new], out))?;
    } else {
        output_exactly(|out| write(&hunks, [&old_input, &new_input], out))?;
    }
    Err(Failure::Faults)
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
