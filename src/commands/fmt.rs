//! `ptx-tools fmt`.

use std::path::{Path, PathBuf};

use ptx_instructions::format_as;
use ptx_instructions::vendor::Erased;

use crate::diff::patch;
use crate::files::batch::{self, Messages};
use crate::files::encoding::Encoding;
use crate::files::input::Input;
use crate::files::output::{between_writes, is_stream, replace, unwritten};
use crate::files::walk;
use crate::report::diagnostic::Report;
use crate::report::status::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Change nothing, but show the difference and exit with 1 if there is one
    #[arg(long)]
    check: bool,
    /// PTX files, or directories to search for .ptx files; - formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    batch::run(&walk::files(&args.files, &["ptx"])?, |file| {
        if !args.check && file != Path::new("-") && is_stream(file) {
            let message = format!(
                "error: cannot format {} in place, since it is a pipe, a device or an open descriptor; \
                 `-` formats standard input\n",
                file.display()
            );
            return Messages::failed(Failure::Call, &message);
        }
        let input = match between_writes(|| Input::read(file)) {
            Ok(input) => input,
            Err(unread) => {
                return Messages::failed(unread.failure(), Report::unread(&unread).drawn());
            }
        };
        match format_as::<Erased>(&input.text) {
            Err(error) => Messages::failed(Failure::Faults, Report::of(&error, &input).drawn()),
            Ok(text) if file == Path::new("-") && !args.check => {
                Messages { stdout: input.encode(&text).into_owned(), ..Messages::default() }
            }
            Ok(text) if text == input.text => Messages::default(),
            Ok(text) if args.check => Messages {
                stdout: difference(file, &input, &text),
                failure: Some(Failure::Faults),
                ..Messages::default()
            },
            Ok(text) => match replace(file, &input.encode(&text)) {
                Ok(()) => Messages::default(),
                Err(error) => Messages::failed(Failure::Call, &unwritten(file, &error)),
            },
        }
    })
}

/// A patch for the file's own bytes. One for UTF-16 is only for reading, since `patch` cannot apply any.
fn difference(file: &Path, input: &Input, formatted: &str) -> Vec<u8> {
    if input.encoding.as_ref().is_some_and(Encoding::is_utf16) {
        return patch(file, input.text.as_bytes(), formatted.as_bytes());
    }
    patch(file, &input.encode(&input.text), &input.encode(formatted))
}
