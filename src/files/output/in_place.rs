//! Writing into a file that must stay the same file, with a copy of its old contents until that is done.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::RwLock;

use tempfile::{Builder, NamedTempFile};

use super::place::directory;

/// Two jobs of one call may have the same file, under two of its names.
static WRITING: RwLock<()> = RwLock::new(());

/// Reads while no other thread has a file half written.
pub fn between_writes<T>(read: impl FnOnce() -> T) -> T {
    let _guard = WRITING.read();
    read()
}

/// After a failure the file has its old contents again. If the process is killed, the copy stays.
pub fn overwrite(path: &Path, mut file: File, contents: &[u8]) -> io::Result<()> {
    let _guard = WRITING.write();
    let (old, permissions) = (fs::read(path)?, file.metadata()?.permissions());
    let copy = private_copy(path, &old)?;
    // A limit on the size of files strikes here, before any byte has changed.
    file.set_len(old.len().max(contents.len()) as u64)?;
    let written = fill(&mut file, contents);
    if let Err(error) = &written
        && fill(&mut file, &old).is_err()
    {
        let (_, kept) = copy.keep()?;
        let message = format!("{error}; its old contents are in {}", kept.display());
        return Err(io::Error::other(message));
    }
    // Writing clears the set-user-ID bit, which only the owner can set again.
    if file.metadata()?.permissions() != permissions {
        let _ = file.set_permissions(permissions);
    }
    written
}

fn fill(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_data()
}

/// `a.ptx.XXXXXX.old` beside the file, or else in the directory for temporary files.
fn private_copy(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    // The whole name must fit in 255 bytes.
    let prefix = format!("{:.60}.", path.file_name().unwrap_or_default().to_string_lossy());
    let mut builder = Builder::new();
    builder.prefix(&prefix).suffix(".old");
    let mut copy = builder.tempfile_in(directory(path)).or_else(|_| builder.tempfile())?;
    copy.as_file_mut().write_all(contents)?;
    copy.as_file().sync_data()?;
    Ok(copy)
}
