//! `ptx-tools check`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use ptx_instructions::text::{Lexer, TokenKind};
use ptx_instructions::{Spanned, Target, items_as, parse_in_parallel_as, parse_recovering_as};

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

pub fn run<I: Set>(args: &Args) -> Outcome {
    let arch = target::<I>(args.arch.as_deref())?;
    let wanted = Wanted { name: ".ptx", test: &|path: &Path| has_extension(path, &["ptx"]) };
    let files = args.selection.files(&args.files, wanted)?;
    batch::run(&files, |file| match args.selection.read(file) {
        Ok(input) => check::<I>(&input, arch.as_ref(), args, files.len() == 1),
        Err(unread) => args.reporting.unread(&unread),
    })
}

fn check<I: Set>(input: &Input, arch: Option<&Target>, args: &Args, is_only: bool) -> Messages {
    let text = input.text.as_str();
    if args.syntax_only {
        let mut found = items_as::<I>(text).diagnostics();
        return args.reporting.found(input, &mut found, &|| places(text), Input::reports::<I>);
    }
    let found = if text.len() < LARGE {
        let read = parse_recovering_as::<I>(text);
        arch.map_or_else(|| read.check(text), |arch| read.check_for(text, arch))
    } else {
        let read = parse_in_parallel_as::<I>(text);
        let found = read.check_in_parallel(text, arch);
        if is_only {
            // The process ends next, which frees the tree much sooner.
            std::mem::forget(read);
        }
        found
    };
    args.reporting.found(input, &mut found.into_iter(), &|| places(text), Input::reports::<I>)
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
