//! From the paths of a call to the files that they stand for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::report::status::{Outcome, refuse, tell};

/// The paths in their order, with each directory replaced by the files under it that have one of the
/// extensions, sorted by name. Hidden entries and links to directories are passed over.
pub fn files(paths: &[PathBuf], extensions: &[&str]) -> Outcome<Vec<PathBuf>> {
    if paths.iter().filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(refuse("standard input can be read only once, but `-` is given twice"));
    }
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new("-") || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        files.extend(under(path, extensions));
        if files.len() == before {
            let wanted = extensions.join(" or .");
            tell(&format!("warning: no .{wanted} file in {}\n", path.display()));
        }
    }
    if files.is_empty() {
        return Err(refuse("there is no file to read"));
    }
    Ok(files)
}

fn under(directory: &Path, extensions: &[&str]) -> impl Iterator<Item = PathBuf> {
    let visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let wanted = |found: &OsStr| extensions.iter().any(|each| found.eq_ignore_ascii_case(each));
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter().filter_entry(visible);
    entries.filter_map(move |entry| match entry {
        Ok(entry) => Some(entry.into_path())
            .filter(|path| path.extension().is_some_and(wanted) && path.is_file()),
        // Reading it fails for the same reason, which is then reported in its turn.
        Err(error) => error.path().map(Path::to_owned),
    })
}
