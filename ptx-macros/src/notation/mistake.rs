//! A mistake and its place. Stable Rust cannot point inside a string, so the error quotes the statement.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// How many characters are shown on each side of the place.
const AROUND: usize = 60;

pub(crate) type Result<T> = std::result::Result<T, Mistake>;

#[derive(PartialEq)]
pub(crate) struct Mistake {
    pub(super) message: String,
    /// `None` if it is about the declaration as a whole.
    pub(super) place: Option<Place>,
}

/// Some bytes of a statement.
#[derive(Clone, PartialEq)]
pub(super) struct Place {
    pub(super) statement: Rc<str>,
    pub(super) bytes: Range<usize>,
}

impl Mistake {
    /// One about the declaration as a whole.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }
}

/// The message, then the statement on one line with a mark under the place.
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        let Some(Place { statement, bytes }) = &self.place else { return Ok(()) };
        let mut before = squeezed(&statement[..bytes.start]);
        let mut after = squeezed(&statement[bytes.start..]);
        if before.len() > AROUND {
            before.splice(..before.len() - AROUND, ['.'; 3]);
        }
        if after.len() > AROUND {
            after.splice(AROUND.., ['.'; 3]);
        }
        let shown: String = before.iter().chain(&after).collect();
        let mark = "^".repeat(squeezed(&statement[bytes.clone()]).len().clamp(1, AROUND));
        write!(f, "\n  {}\n  {}{mark}", shown.trim_end(), " ".repeat(before.len()))
    }
}

/// The characters, with one blank for each run of white space.
fn squeezed(text: &str) -> Vec<char> {
    let mut all: Vec<char> = text.replace(char::is_whitespace, " ").chars().collect();
    all.dedup_by(|a, b| *a == ' ' && *b == ' ');
    all
}
