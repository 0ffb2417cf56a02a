//! The `-o` option.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::file::replace;
use crate::report::status::{Failure, Outcome, output, tell};

/// The `-o` option of a subcommand that writes one text.
#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    /// Writes the text, and tells the user if that fails.
    pub fn write(&self, text: impl AsRef<[u8]>) -> Outcome {
        match self.output.as_deref().filter(|path| *path != Path::new("-")) {
            None => output(|out| out.write_all(text.as_ref())),
            Some(path) => replace(path, text.as_ref()).map_err(|error| {
                tell(&unwritten(path, &error));
                Failure::Call
            }),
        }
    }
}

/// The message for a file that could not be written.
pub fn unwritten(path: &Path, error: &io::Error) -> String {
    format!("error: cannot write {}: {error}\n", path.display())
}
