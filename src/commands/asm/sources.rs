//! The files of a call, and all that they include.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use ptx_instructions::{Code, Diagnostic, Severity, Span};

use super::cpp;
use super::language::{Language, is_header};
use crate::files::batch::in_order;
use crate::files::input::{Input, Unread};
use crate::files::walk::{Excluded, Selection, is_standard_input};

pub struct Source {
    pub path: PathBuf,
    pub input: Result<Input, Unread>,
    pub language: Language,
    /// Whether the call has it, and not only an `#include`.
    pub is_given: bool,
    /// Whether it is read only for its macros.
    pub is_excluded: bool,
    /// For each name in an `#include "..."`, the position of that file among the sources.
    pub includes: HashMap<String, usize>,
}

impl Source {
    pub fn text(&self) -> &str {
        self.input.as_ref().map_or("", |input| &input.text)
    }

    /// A note for each `#include "..."` whose file is not found.
    pub fn missing_includes(&self) -> Vec<Diagnostic> {
        if self.language != Language::Cpp {
            return Vec::new();
        }
        let all = cpp::includes(self.text()).into_iter();
        let notes =
            all.filter(|(name, _)| !self.includes.contains_key(name)).map(|(name, place)| {
                let message = format!("not checked: the file {name} is not found");
                Diagnostic::warning(Code::Skipped, Span::new(place), message)
                    .with_severity(Severity::Note)
                    .with_help("give its directory with -I")
            });
        notes.collect()
    }
}

pub struct Loader<'a> {
    pub selection: &'a Selection,
    pub excluded: Excluded,
    /// Where an included file is looked for if it is not beside the one that includes it.
    pub directories: &'a [PathBuf],
}

/// A file that is still to be read.
struct Job {
    path: PathBuf,
    is_given: bool,
    is_excluded: bool,
}

/// A file that an `#include` names.
struct Included {
    name: String,
    path: PathBuf,
    identity: PathBuf,
}

impl Loader<'_> {
    /// Each file once, however many paths lead to it. Those of the call come first.
    pub fn load(&self, files: Vec<PathBuf>) -> Vec<Source> {
        let (mut sources, mut jobs, mut positions) = (Vec::new(), Vec::new(), HashMap::new());
        for path in files {
            let next = positions.len();
            if *positions.entry(identity(self.selection.name(&path))).or_insert(next) == next {
                jobs.push(Job { path, is_given: true, is_excluded: false });
            }
        }
        while !jobs.is_empty() {
            in_order(
                std::mem::take(&mut jobs),
                |job| self.read(job),
                |(mut source, included)| {
                    for Included { name, path, identity } in included {
                        let next = positions.len();
                        let position = *positions.entry(identity).or_insert(next);
                        if position == next {
                            let is_excluded =
                                source.is_excluded || self.excluded.covers(&path, &source.path);
                            jobs.push(Job { path, is_given: false, is_excluded });
                        }
                        source.includes.insert(name, position);
                    }
                    sources.push(source);
                },
            );
        }
        sources
    }

    fn read(&self, Job { path, is_given, is_excluded }: Job) -> (Source, Vec<Included>) {
        let name = self.selection.name(&path);
        let mut language = if is_given { Language::of(name) } else { Some(Language::Cpp) };
        let input = self.selection.read(&path).and_then(|mut input| {
            end_lines_with_lf(&mut input.text);
            language = language.or_else(|| Language::guess(&input.text));
            let is_cpp = name.extension().is_none() && is_header(&input.text)
                || is_standard_input(name) && !cpp::includes(&input.text).is_empty();
            let problem = match language {
                _ if input.text.trim_end_matches('\0').contains('\0') => {
                    "it is binary, or UTF-16 without a byte order mark"
                }
                None if !is_cpp => {
                    "it is not known to be C++, Rust or Python, and has no asm of theirs"
                }
                _ => return Ok(input),
            };
            Err(Unread { name: input.name, error: io::Error::other(problem) })
        });
        let (language, includes) = (language.unwrap_or(Language::Cpp), HashMap::new());
        let source =
            Source { path: name.to_owned(), input, language, is_given, is_excluded, includes };
        let names =
            if language == Language::Cpp { cpp::includes(source.text()) } else { Vec::new() };
        let included =
            names.into_iter().filter_map(|(name, _)| self.find(name, &source.path)).collect();
        (source, included)
    }

    fn find(&self, name: String, includer: &Path) -> Option<Included> {
        let directories =
            includer.parent().into_iter().chain(self.directories.iter().map(PathBuf::as_path));
        let path =
            directories.map(|directory| directory.join(&name)).find(|path| path.is_file())?;
        let (identity, short) = (identity(&path), without_detours(&path));
        // A link can make `a/..` another place than `.`, and `-` alone is standard input.
        let is_same = short == path || self::identity(&short) == identity;
        let path = if is_same { short } else { path };
        let path = if is_standard_input(&path) { Path::new(".").join(path) } else { path };
        Some(Included { name, path, identity })
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn without_detours(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        match (part, short.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => _ = short.pop(),
            _ => short.push(part),
        }
    }
    short
}

/// Compilers take a CR alone as the end of a line. Replacing it moves no byte.
fn end_lines_with_lf(text: &mut String) {
    if text.contains('\r') {
        let parts = Vec::from_iter(text.split("\r\n").map(|part| part.replace('\r', "\n")));
        *text = parts.join("\r\n");
    }
}
