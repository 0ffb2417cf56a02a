//! `ptx-tools fmt`.

use std::path::{Path, PathBuf};

use ptx_instructions::format_as;
use similar::TextDiff;

use crate::batch::{self, Said};
use crate::input::Input;
use crate::outcome::{Failure, Outcome};
use crate::output::{replace, unwritten};
use crate::report::Report;
use crate::set::Set;
use crate::walk;

#[derive(clap::Args)]
pub struct Args {
    /// Change nothing, but show the difference and exit with 1 if there is one
    #[arg(long)]
    check: bool,
    /// PTX files, or directories to search for .ptx files; - formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    batch::run(&walk::files(&args.files, &["ptx"])?, |file| {
        let input = match Input::read(file) {
            Ok(input) => input,
            Err(unread) => return Said::failed(unread.failure(), Report::unread(&unread).drawn()),
        };
        match format_as::<I>(&input.text) {
            Err(error) => Said::failed(Failure::Faults, Report::of(&error, &input).drawn()),
            Ok(text) if file == Path::new("-") && !args.check => {
                Said { stdout: input.encode(&text).into_owned(), ..Said::default() }
            }
            Ok(text) if text == input.text => Said::default(),
            Ok(text) if args.check => Said {
                stdout: difference(&input, &text).into(),
                failure: Some(Failure::Faults),
                ..Said::default()
            },
            Ok(text) => replace(file, &input.encode(&text)).map_or_else(
                |error| Said::failed(Failure::Call, unwritten(file, &error)),
                |()| Said::default(),
            ),
        }
    })
}

fn difference(input: &Input, formatted: &str) -> String {
    TextDiff::from_lines(input.text.as_str(), formatted)
        .unified_diff()
        .header(&input.name, &input.name)
        .to_string()
}
