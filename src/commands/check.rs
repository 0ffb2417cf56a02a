//! `ptx-tools check`.

use std::path::PathBuf;

use ptx_instructions::{Target, items_as, parse_recovering_as};

use crate::files::batch::{self, Messages};
use crate::files::input::Input;
use crate::files::walk;
use crate::report::options::{Reporting, target};
use crate::report::status::Outcome;
use crate::set::Set;

#[derive(clap::Args)]
pub struct Args {
    /// Stop after parsing, which covers all that one statement can decide alone
    #[arg(long)]
    syntax_only: bool,
    /// Judge each module as ptxas does when it compiles for this architecture
    #[arg(long, value_name = "sm_XX", conflicts_with = "syntax_only")]
    arch: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
    /// PTX files, or directories to search for .ptx files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let arch = target::<I>(args.arch.as_deref())?;
    batch::run(&walk::files(&args.files, &["ptx"])?, |file| match Input::read(file) {
        Ok(input) => check::<I>(&input, arch.as_ref(), args),
        Err(unread) => args.reporting.unread(&unread),
    })
}

fn check<I: Set>(input: &Input, arch: Option<&Target>, args: &Args) -> Messages {
    let text = input.text.as_str();
    if args.syntax_only {
        let mut found = items_as::<I>(text).diagnostics();
        return args.reporting.found(input, &mut found, Input::reports::<I>);
    }
    let read = parse_recovering_as::<I>(text);
    let found = arch.map_or_else(|| read.check(text), |arch| read.check_for(text, arch));
    args.reporting.found(input, &mut found.into_iter(), Input::reports::<I>)
}
