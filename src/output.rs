//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::outcome::{Failure, Outcome, output, tell};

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

/// Gives a file these contents, or leaves it as it was. It keeps its permissions, and a link to it
/// stays a link.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A rename would also replace a file that the user may not write.
    let mut old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(beside(path, contents)?.persist(path).map(drop)?);
        }
        opened => opened?,
    };
    let metadata = old.metadata()?;
    if !metadata.is_file() {
        // A device or a pipe, such as /dev/null.
        return old.write_all(contents);
    }
    drop(old);
    let path = fs::canonicalize(path)?;
    let new = beside(&path, contents)?;
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_data()?;
    Ok(new.persist(path).map(drop)?)
}

/// A hidden file in the same directory, which is removed unless it is renamed.
fn beside(path: &Path, contents: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let directory = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    file.as_file_mut().write_all(contents)?;
    Ok(file)
}
