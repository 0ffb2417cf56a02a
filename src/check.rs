//! `ptx-tools check`.

use std::path::{Path, PathBuf};

use ptx_instructions::{Diagnostic, items_as, parse_recovering_as};

use crate::batch::{self, Said};
use crate::input::Input;
use crate::outcome::{Failure, Outcome};
use crate::report::Report;
use crate::set::Set;
use crate::walk;

/// How many errors of a file, and how many warnings, people are shown unless they ask for more.
const SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// Stop after parsing, which covers all that one statement can decide alone
    #[arg(long)]
    syntax_only: bool,
    /// How to write the diagnostics
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Human)]
    message_format: Format,
    /// Show at most this many errors, and as many warnings, for each file; 0 shows all [default: 50 for people, all as JSON]
    #[arg(long, value_name = "N")]
    max_errors: Option<usize>,
    /// PTX files, or directories to search for .ptx files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With the source line, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let files = walk::files(&args.files, &["ptx"])?;
    batch::run(&files, |file| {
        let (text, failure) = check_file::<I>(file, args);
        match args.message_format {
            Format::Human => Said { stderr: text, failure, ..Said::default() },
            Format::Json => Said { stdout: text.into(), failure, ..Said::default() },
        }
    })
}

/// What to write about a file, and how it failed.
fn check_file<I: Set>(file: &Path, args: &Args) -> (String, Option<Failure>) {
    let (format, most): (fn(&Report<'_>) -> String, _) = match args.message_format {
        Format::Human => (|report| report.drawn(), args.max_errors.unwrap_or(SHOWN)),
        Format::Json => (|report| report.json(), args.max_errors.unwrap_or(0)),
    };
    let input = match Input::read(file) {
        Ok(input) => input,
        Err(unread) => return (format(&Report::unread(&unread)), Some(unread.failure())),
    };
    let most = if most == 0 { usize::MAX } else { most };
    let (mut text, mut errors, mut warnings) = (String::new(), 0, 0);
    diagnose::<I>(&input.text, args.syntax_only, &mut |diagnostic| {
        let seen = if diagnostic.is_error() { &mut errors } else { &mut warnings };
        *seen += 1;
        if *seen <= most {
            text += &format(&Report::of(&diagnostic, &input));
        }
    });
    for (seen, kind) in [(warnings, "warnings"), (errors, "errors")] {
        if seen > most && args.message_format == Format::Human {
            text += &format!(
                "note: these are {most} of {seen} {kind} in {}; --max-errors 0 shows all\n",
                input.name
            );
        }
    }
    (text, (errors > 0).then_some(Failure::Faults))
}

/// Finds the faults of a text, in source order.
fn diagnose<I: Set>(text: &str, syntax_only: bool, found: &mut dyn FnMut(Diagnostic)) {
    if syntax_only {
        return items_as::<I>(text).diagnostics().for_each(found);
    }
    parse_recovering_as::<I>(text).check(text).into_iter().for_each(found);
}
