//! The subcommand.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use ptx_instructions::Diagnostic;

use super::verdict::Judge;
use crate::commands::asm::{cpp, rust};
use crate::files::input::Input;
use crate::files::{batch, walk};
use crate::report::diagnostic::Report;
use crate::report::options::{Reporting, target};
use crate::report::status::{Outcome, output};
use crate::set::Set;

/// The files that are looked for in a directory.
const EXTENSIONS: [&str; 13] =
    ["cu", "cuh", "h", "hh", "hpp", "hxx", "inc", "inl", "c", "cc", "cpp", "cxx", "rs"];

#[derive(clap::Args)]
pub struct Args {
    /// Also report what this architecture lacks, except under an `#if` on `__CUDA_ARCH__`
    #[arg(long, value_name = "sm_XX")]
    arch: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
    /// C++ or Rust files, or directories to search for them; - is C++ on standard input
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

pub fn run<I: Set>(args: &Args) -> Outcome {
    let judge = Judge::new::<I>(target::<I>(args.arch.as_deref())?);
    let (all, checked) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let outcome = batch::run(&walk::files(&args.files, &EXTENSIONS)?, |file: &Path| {
        let input = match Input::read(file) {
            Ok(input) => input,
            Err(unread) => return args.reporting.unread(&unread),
        };
        let found = match file.extension().is_some_and(|extension| extension == "rs") {
            _ if !input.text.contains("asm") => Vec::new(),
            true => rust::statements(&input.text),
            false => cpp::statements(&input.text),
        };
        all.fetch_add(found.len(), Ordering::Relaxed);
        let verdicts = judge.file(&Vec::from_iter(found.into_iter().flatten()));
        checked.fetch_add(verdicts.len(), Ordering::Relaxed);
        let mut faults = verdicts.concat();
        Diagnostic::locate(&mut faults, &input.text);
        args.reporting.found(&input, &mut faults.into_iter(), |input, faults| {
            faults.iter().map(|fault| Report::of(fault, input)).collect()
        })
    });
    let checked = checked.into_inner();
    let skipped = all.into_inner() - checked;
    output(|out| match args.reporting.is_for_people() {
        true => writeln!(out, "asm statements: {checked} checked, {skipped} skipped"),
        false => writeln!(out, r#"{{"checked":{checked},"skipped":{skipped}}}"#),
    })?;
    outcome
}
