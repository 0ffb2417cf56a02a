//! From the paths of a call to the files that they stand for.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::input::{Input, Unread};
use crate::report::status::{Outcome, refuse, tell};

/// The options by which a checking subcommand chooses and names its files.
#[derive(clap::Args)]
pub struct Selection {
    /// Pass over the files and directories that match this pattern, written as in .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Also search what a .gitignore names
    #[arg(long)]
    no_ignore: bool,
    /// Treat standard input as the file of this name
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
}

/// The files that are looked for in a directory.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// What a message calls them.
    pub name: &'a str,
    pub test: &'a dyn Fn(&Path) -> bool,
}

/// The patterns of `--exclude`.
#[derive(Clone)]
pub struct Excluded {
    patterns: Gitignore,
    /// A pattern with a slash starts at one of these: the working directory, or a directory of the call.
    bases: Vec<PathBuf>,
}

/// The paths in their order, with each directory replaced by the files under it that have one of the
/// extensions, sorted by name. Hidden entries and links to directories are passed over.
pub fn files(paths: &[PathBuf], extensions: &[&str]) -> Outcome<Vec<PathBuf>> {
    let all = Selection { exclude: Vec::new(), no_ignore: true, stdin_filename: None };
    let name = format!(".{}", extensions.join(" or ."));
    all.files(paths, Wanted { name: &name, test: &|path| has_extension(path, extensions) })
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let is_wanted = |found: &OsStr| extensions.iter().any(|each| found.eq_ignore_ascii_case(each));
    path.extension().is_some_and(is_wanted)
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

impl Selection {
    /// Like [`files`], without those that are excluded or ignored.
    pub fn files(&self, paths: &[PathBuf], wanted: Wanted<'_>) -> Outcome<Vec<PathBuf>> {
        match paths.iter().filter(|path| is_standard_input(path)).count() {
            0 if self.stdin_filename.is_some() => {
                return Err(refuse("--stdin-filename needs `-` among the paths"));
            }
            0 | 1 => {}
            _ => {
                return Err(refuse("standard input can be read only once, but `-` is given twice"));
            }
        }
        let (excluded, mut files) = (self.excluded(paths)?, Vec::new());
        for path in paths {
            if excluded.covers(self.name(path), Path::new("")) {
                continue;
            }
            if is_standard_input(path) || !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            let before = files.len();
            files.extend(under(path, wanted, &excluded, !self.no_ignore));
            if files.len() == before {
                let is_hidden =
                    !self.no_ignore && under(path, wanted, &excluded, false).next().is_some();
                let rest =
                    if is_hidden { " that git does not ignore; see --no-ignore" } else { "" };
                tell(&format!("warning: no {} file in {}{rest}\n", wanted.name, path.display()));
            }
        }
        if files.is_empty() {
            return Err(refuse("there is no file to read"));
        }
        Ok(files)
    }

    pub fn excluded(&self, paths: &[PathBuf]) -> Outcome<Excluded> {
        let mistake = |error| refuse(format_args!("--exclude: {error}"));
        let mut builder = GitignoreBuilder::new("");
        for pattern in &self.exclude {
            // A shell completes a path with `./`, which git's patterns lack.
            let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
            builder.add_line(None, anchored.as_ref().unwrap_or(pattern)).map_err(mistake)?;
        }
        let directories = paths.iter().filter(|path| path.is_dir()).cloned();
        let bases = directories.chain([PathBuf::from(".")]).chain(std::env::current_dir());
        Ok(Excluded { patterns: builder.build().map_err(mistake)?, bases: bases.collect() })
    }

    /// The path that the user knows a file by.
    pub fn name<'p>(&'p self, file: &'p Path) -> &'p Path {
        self.stdin_filename.as_deref().filter(|_| is_standard_input(file)).unwrap_or(file)
    }

    /// Reads a file under that name.
    pub fn read(&self, file: &Path) -> Result<Input, Unread> {
        let name = self.name(file).display().to_string();
        match Input::read(file) {
            Ok(input) => Ok(Input { name, ..input }),
            Err(unread) => Err(Unread { name, ..unread }),
        }
    }
}

impl Excluded {
    /// Whether a pattern matches the path, or a directory of it that holds neither `kept` nor the working directory.
    pub fn covers(&self, path: &Path, kept: &Path) -> bool {
        let is_shared = |directory: &Path| {
            kept.starts_with(directory) || self.bases.iter().any(|base| base.starts_with(directory))
        };
        let mut directories = path.ancestors().skip(1).take_while(|each| !is_shared(each));
        !self.patterns.is_empty()
            && (self.matches(path, path.is_dir())
                || directories.any(|each| self.matches(each, true)))
    }

    fn matches(&self, path: &Path, is_directory: bool) -> bool {
        let within = self.bases.iter().filter_map(|base| path.strip_prefix(base).ok());
        let is_named =
            |path: &&Path| matches!(path.components().next_back(), Some(Component::Normal(_)));
        let mut spellings = within.chain([path]).filter(is_named);
        spellings.any(|path| self.patterns.matched(path, is_directory).is_ignore())
    }
}

fn under<'a>(
    directory: &'a Path,
    wanted: Wanted<'a>,
    excluded: &Excluded,
    follows_git: bool,
) -> impl Iterator<Item = PathBuf> + use<'a> {
    let is_in_repository = follows_git
        && directory
            .canonicalize()
            .is_ok_and(|path| path.ancestors().any(|each| each.join(".git").exists()));
    let excluded = excluded.clone();
    // Only the project's own files count, so that every machine checks the same.
    let entries = WalkBuilder::new(directory)
        .standard_filters(false)
        .git_ignore(follows_git)
        .parents(follows_git)
        .require_git(is_in_repository)
        .sort_by_file_name(OsStr::cmp)
        .filter_entry(move |entry| {
            let is_directory = entry.file_type().is_some_and(|kind| kind.is_dir());
            !entry.file_name().as_encoded_bytes().starts_with(b".")
                && !excluded.matches(entry.path(), is_directory)
        })
        .build();
    entries.filter_map(move |entry| match entry {
        Ok(entry) => Some(entry.into_path()).filter(|path| path.is_file() && (wanted.test)(path)),
        // Reading it fails for the same reason, which is then reported in its turn.
        Err(error) => unreadable(&error).map(Path::to_owned),
    })
}

/// The entry that an error is about. A faulty line of a .gitignore is passed over, as git does.
fn unreadable(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, err } if err.io_error().is_some() => Some(path),
        ignore::Error::WithDepth { err, .. } => unreadable(err),
        _ => None,
    }
}
