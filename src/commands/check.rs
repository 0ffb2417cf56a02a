//! `ptx-tools check`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::vendor::Erased;
use ptx_instructions::{
    Diagnostic, Spanned, Target, items_as, parse_in_parallel_as, parse_recovering_as,
};

use crate::files::batch::{self, Messages};
use crate::files::input::Input;
use crate::files::walk::{Selection, Wanted, has_extension};
use crate::report::allow::Places;
use crate::report::options::{Reporting, target};
use crate::report::status::Outcome;
use crate::set::Set;

/// From this many bytes on, one module is worth the start of threads.
const LARGE: usize = 1 << 20;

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
    #[command(flatten)]
    selection: Selection,
    /// PTX files, or directories to search for .ptx files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

/// Parses and checks a text with all its instructions kept. `is_last` says that the process ends next.
pub type Diagnose = fn(text: &str, arch: Option<&Target>, is_last: bool) -> Vec<Diagnostic>;

pub fn run(args: &Args, diagnose: Diagnose) -> Outcome {
    let arch = target(args.arch.as_deref())?;
    let wanted = Wanted { name: ".ptx", test: &|path: &Path| has_extension(path, &["ptx"]) };
    let files = args.selection.files(&args.files, wanted)?;
    batch::run(&files, |file| match args.selection.read(file) {
        Ok(input) => check(&input, args, &|text| diagnose(text, arch.as_ref(), files.len() == 1)),
        Err(unread) => args.reporting.unread(&unread),
    })
}

fn check(input: &Input, args: &Args, diagnose: &dyn Fn(&str) -> Vec<Diagnostic>) -> Messages {
    let text = input.text.as_str();
    let found: &mut dyn Iterator<Item = Diagnostic> = match args.syntax_only {
        true => &mut items_as::<Erased>(text).diagnostics(),
        false => &mut diagnose(text).into_iter(),
    };
    args.reporting.found(input, found, &|| places(text), Input::reports)
}

/// The [`Diagnose`] of a set. Only the set's own type can be shared among threads.
pub fn diagnose<I: Set>(text: &str, arch: Option<&Target>, is_last: bool) -> Vec<Diagnostic> {
    if text.len() < LARGE {
        let read = parse_recovering_as::<I>(text);
        return arch.map_or_else(|| read.check(text), |arch| read.check_for(text, arch));
    }
    let read = parse_in_parallel_as::<I>(text);
    let found = read.check_in_parallel(text, arch);
    if is_last {
        // The end of the process frees the tree much sooner.
        std::mem::forget(read);
    }
    found
}

fn places(text: &str) -> Places {
    let strings = Lexer::new(text).filter(|lexeme| lexeme.kind() == TokenKind::String);
    let strings = strings.map(|lexeme| lexeme.span().range()).collect();
    Places { statements: statements(text), strings }
}

/// The bytes of each instruction, from its opcode to its `;`. Other statements count line by line.
fn statements(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start, mut is_first) = (Vec::new(), None, true);
    for lexeme in Lexer::new(text) {
        let place = lexeme.span().range();
        match lexeme.as_str() {
            ";" => {
                found.extend(start.take().map(|start| start..place.end));
                is_first = true;
            }
            ":" => (start, is_first) = (None, true),
            // A directive may end with its line.
            word if lexeme.is_ignored() => is_first |= word.contains('\n'),
            "{" | "}" if start.is_none() => is_first = true,
            word => {
                if is_first && (word == "@" || lexeme.kind() == TokenKind::Name) {
                    start = start.or(Some(place.start));
                }
                is_first = false;
            }
        }
    }
    found
}
