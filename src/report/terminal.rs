//! Text that a terminal shows, and does not obey.

/// Text for people. Its only control characters are line breaks, tabs and our own colours.
#[derive(Clone, Default)]
pub struct Harmless(String);

impl Harmless {
    /// For a text that is coloured, and whose other parts have been through [`escaped`].
    pub fn coloured(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn push(&mut self, more: impl Into<Self>) {
        self.0 += &more.into().0;
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Harmless {
    fn from(text: &T) -> Self {
        Self(escaped(text.as_ref()))
    }
}

impl From<&Self> for Harmless {
    fn from(text: &Self) -> Self {
        text.clone()
    }
}

/// The text with a visible character, such as `␛`, in place of each control character. Line breaks and tabs stay.
pub fn escaped(text: &str) -> String {
    let shown = |(at, c): (usize, char)| match c {
        '\n' | '\t' => c,
        '\r' if text[at..].starts_with("\r\n") => c,
        _ => picture(c),
    };
    text.char_indices().map(shown).collect()
}

/// The same for a text that must stay on one line, such as the name of a file.
pub fn escaped_line(text: &str) -> String {
    text.chars().map(picture).collect()
}

/// Unicode has a picture for each control character of ASCII.
fn picture(c: char) -> char {
    match c {
        ..' ' => char::from_u32(u32::from('␀') + u32::from(c)).unwrap_or_default(),
        '\x7f' => '␡',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
