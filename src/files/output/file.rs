//! The `-o` option, and giving a file new contents, whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use super::place::{Place, directory, open_descriptor};
use crate::files::output::{identity, in_place};
use crate::report::status::{Failure, Outcome, escaped, output, tell};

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
            Some(path) => save(path, text.as_ref()),
        }
    }
}

/// Like [`replace`], and tells the user if that fails.
pub fn save(path: &Path, contents: &[u8]) -> Outcome {
    replace(path, contents).map_err(|error| {
        tell(&unwritten(path, &error));
        Failure::Call
    })
}

/// The message for a file that could not be written.
pub fn unwritten(path: &Path, error: &io::Error) -> String {
    format!("error: cannot write {}: {error}\n", path.display())
}

/// Gives a file these contents, and changes nothing else about it. A pipe, a device or an open descriptor is
/// written to.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let entry = match Place::of(path)? {
        Place::Descriptor(descriptor) => return send(open_descriptor(&descriptor)?, contents),
        Place::Entry(entry) => entry,
    };
    // The system judges here whether the user may follow the links and write the file. A rename would not ask.
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            new_beside(&entry, contents)?.persist(&entry)?;
            return Ok(());
        }
        opened => opened?,
    };
    if !old.metadata()?.is_file() {
        return send(old, contents);
    }
    if swap(&entry, &old, contents)? {
        return Ok(());
    }
    in_place::overwrite(&entry, old, contents)
}

/// Makes a file with these contents, unless it has them already. Anything else of that name stays, and gives the
/// error `AlreadyExists`.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let may_be_equal = |old: fs::Metadata| old.is_file() && old.len() == contents.len() as u64;
    if path.metadata().is_ok_and(may_be_equal) && fs::read(path)? == contents {
        return Ok(());
    }
    new_beside(path, contents)?.persist_noclobber(path)?;
    Ok(())
}

/// A reader that has left, as `head` does, is no failure.
fn send(mut stream: File, contents: &[u8]) -> io::Result<()> {
    let written = if stream.is_terminal() {
        stream.write_all(escaped(&String::from_utf8_lossy(contents)).as_bytes())
    } else {
        stream.write_all(contents)
    };
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// A hidden file with the permissions that any new file gets there. It is removed unless it is renamed.
fn new_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = Builder::new().make_in(directory(path), |path| File::create_new(path))?;
    file.as_file_mut().write_all(contents)?;
    Ok(file)
}

/// Renames a new file over the old one, which no interruption can leave half done. Gives `false`, with nothing
/// changed, if no new file can take the old one's place unnoticed.
fn swap(entry: &Path, old: &File, contents: &[u8]) -> io::Result<bool> {
    if !identity::is_transferable(&old.metadata()?) {
        return Ok(false);
    }
    // Only we can read it, until it has the old file's permissions.
    let Ok(mut new) = NamedTempFile::new_in(directory(entry)) else { return Ok(false) };
    new.as_file_mut().write_all(contents)?;
    if identity::transfer(old, new.as_file()).is_err() {
        return Ok(false);
    }
    new.as_file().sync_all()?;
    // A file that is mounted on its own, as in a container, cannot be renamed over.
    Ok(new.persist(entry).is_ok())
}
