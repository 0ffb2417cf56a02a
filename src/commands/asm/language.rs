//! Which language a file is in.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::{cpp, python, rust};
use crate::files::walk::has_extension;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Rust,
    Python,
}

const CPP: [&str; 21] = [
    "cu", "cuh", "cuinl", "c", "cc", "cpp", "cxx", "c++", "cppm", "h", "hh", "hpp", "hxx", "h++",
    "inc", "inl", "impl", "ipp", "tcc", "tpp", "txx",
];

impl Language {
    /// The one that the extension tells.
    pub fn of(path: &Path) -> Option<Self> {
        let all = [(Self::Cpp, &CPP[..]), (Self::Rust, &["rs"]), (Self::Python, &["py"])];
        all.into_iter().find(|(_, names)| has_extension(path, names)).map(|(language, _)| language)
    }

    /// The bytes of each string literal, of any kind.
    pub fn strings(self, text: &str) -> Vec<Range<usize>> {
        let tokens = match self {
            Self::Cpp => cpp::tokens(text).collect(),
            Self::Rust => rust::tokens(text),
            Self::Python => python::tokens(text),
        };
        let strings = tokens.into_iter().filter(|token| token.text.contains(['"', '\'']));
        strings.map(|token| token.place).collect()
    }

    /// The one in which a text has statements.
    pub fn guess(text: &str) -> Option<Self> {
        if rust::has_statement(text) {
            Some(Self::Rust)
        } else if cpp::has_statement(text) {
            Some(Self::Cpp)
        } else {
            python::has_statement(text).then_some(Self::Python)
        }
    }
}

/// Whether a file of a directory is to be read. A header of C++ may have no extension, as `<atomic>` has none.
pub fn is_source(path: &Path) -> bool {
    if path.extension().is_some() {
        return Language::of(path).is_some();
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(8192).read_to_end(&mut start));
    read.is_ok() && is_header(&String::from_utf8_lossy(&start))
}

/// Whether the first thing in a text, after comments, is a directive of C++.
pub fn is_header(text: &str) -> bool {
    !text.contains('\0') && cpp::starts_with_directive(text)
}
