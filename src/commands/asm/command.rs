//! The subcommand.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::builder::PossibleValuesParser;
use ptx_instructions::{Code, Diagnostic};

use super::cpp::{self, Flags};
use super::judge::{Judge, OPTIONAL};
use super::language::{Language, is_source};
use super::sources::Loader;
use super::{python, rust};
use crate::files::batch;
use crate::files::walk::{Selection, Wanted};
use crate::report::allow::Places;
use crate::report::diagnostic::Report;
use crate::report::options::{Reporting, target};
use crate::report::status::{Outcome, output, refuse};

#[derive(clap::Args)]
pub struct Args {
    /// Also report what this architecture lacks, in the statements that are compiled for it
    #[arg(long, value_name = "sm_XX")]
    arch: Option<String>,
    #[command(flatten)]
    flags: Flags,
    /// Look for the files of `#include "..."` in this directory too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Also give this warning, which is off by default
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(OPTIONAL.map(Code::name)))]
    warn: Vec<String>,
    /// List each statement that is not checked, with the reason, and each included file that is not found
    #[arg(long)]
    show_skipped: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    selection: Selection,
    /// C++, Rust or Python files, or directories to search for them; - is standard input
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let Args { reporting, selection, .. } = args;
    let arch = target(args.arch.as_deref())?;
    if let Some(wrong) = args.include.iter().find(|directory| !directory.is_dir()) {
        return Err(refuse(format_args!("-I: {} is no directory", wrong.display())));
    }
    let files =
        selection.files(&args.files, Wanted { name: "C++, Rust or Python", test: &is_source })?;
    let excluded = selection.excluded(&args.files)?;
    let sources = Loader { selection, excluded, directories: &args.include }.load(files);
    let sites_of_cpp = cpp::sites(&sources, &args.flags, arch.as_ref());
    let judge = Judge::new(arch);
    let is_wanted = |found: &Diagnostic| match found.kind() {
        Code::Skipped => args.show_skipped,
        code => !OPTIONAL.contains(&code) || args.warn.iter().any(|name| name == code.name()),
    };

    let reported = || sources.iter().zip(&sites_of_cpp).filter(|(source, _)| !source.is_excluded);
    let paths = Vec::from_iter(reported().map(|(source, _)| source.path.clone()));
    let by_path: HashMap<&Path, _> = reported().map(|both| (both.0.path.as_path(), both)).collect();
    let (checked, skipped) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let outcome = batch::run(&paths, |path| {
        let (source, sites_of_cpp) = by_path[path];
        let input = match &source.input {
            Ok(input) => input,
            Err(unread) => return reporting.unread(unread),
        };
        let sites = match source.language {
            Language::Cpp => sites_of_cpp,
            Language::Rust => &rust::sites(&input.text),
            Language::Python => &python::sites(&input.text),
        };
        let mut verdict = judge.file(sites, &input.text);
        checked.fetch_add(verdict.checked, Ordering::Relaxed);
        skipped.fetch_add(verdict.skipped, Ordering::Relaxed);
        verdict.diagnostics.retain(is_wanted);
        if args.show_skipped {
            verdict.diagnostics.extend(source.missing_includes());
        }
        Diagnostic::locate(&mut verdict.diagnostics, &input.text);
        let mut found = verdict.diagnostics.into_iter();
        let places = || Places {
            statements: sites.extents.clone(),
            strings: source.language.strings(&input.text),
        };
        reporting.found(input, &mut found, &places, |input, found| {
            found.iter().map(|each| Report::of(each, input)).collect()
        })
    });

    let (checked, skipped) = (checked.into_inner(), skipped.into_inner());
    output(|out| match reporting.is_json() {
        true => writeln!(out, r#"{{"checked":{checked},"skipped":{skipped}}}"#),
        false => writeln!(out, "asm statements: {checked} checked, {skipped} skipped"),
    })?;
    outcome
}
