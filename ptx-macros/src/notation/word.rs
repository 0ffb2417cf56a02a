//! A word of the notation, which remembers where it was written.

use std::collections::HashSet;
use std::fmt;
use std::ops::Deref;

use super::mistake::{Mistake, Place};

/// Words compare by their text alone.
#[derive(Clone, Default)]
pub(crate) struct Word {
    pub(super) text: String,
    pub(super) place: Option<Place>,
}

pub(super) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Word {
    /// A word that the notation implies, and that stands nowhere in it.
    pub(crate) fn implied(text: &str) -> Self {
        Self { text: text.to_owned(), place: None }
    }

    /// Another word that comes from the same place.
    pub(crate) fn respelt(&self, text: String) -> Self {
        Self { text, place: self.place.clone() }
    }

    /// A mistake with a mark under this word.
    pub(crate) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { message: message.into(), place: self.place.clone() }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }
}

impl Deref for Word {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Word {
    fn eq(&self, other: &T) -> bool {
        self.text == other.as_ref()
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The first word that equals an earlier one.
pub(super) fn repeated<'a>(words: impl IntoIterator<Item = &'a Word>) -> Option<&'a Word> {
    let mut seen = HashSet::new();
    words.into_iter().find(|word| !seen.insert(word.as_str()))
}
