//! How a command ends, and writing its output as text that a terminal shows, and does not obey.

use std::io::{self, BufWriter, IsTerminal, Write};

/// Why a command failed, as its exit status. The user has been told by then.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    /// The PTX has faults.
    Faults = 1,
    /// The call was wrong, or a file could not be read or written.
    Call = 2,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Standard output, or what collects the text for it.
pub type Out<'a> = BufWriter<&'a mut dyn Write>;

/// Writes to standard output. A terminal is shown control characters as text, and anything else gets the exact bytes.
pub fn output(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Outcome {
    if !io::stdout().is_terminal() {
        return output_exactly(write);
    }
    output_exactly(|out| {
        let mut bytes = Vec::new();
        let mut collector = Out::new(&mut bytes);
        write(&mut collector).and_then(|()| collector.flush())?;
        drop(collector);
        out.write_all(escaped(&String::from_utf8_lossy(&bytes)).as_bytes())
    })
}

/// For a caller that writes colours, and so escapes the rest itself. A reader that has left, as `head` does, is no
/// failure.
pub fn output_exactly(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Outcome {
    let mut stdout = io::stdout().lock();
    let mut out = Out::with_capacity(1 << 16, &mut stdout);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(refuse(format_args!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, in colour if that is a terminal.
pub fn tell<'a, T: ?Sized>(text: &'a T)
where
    &'a T: Into<Harmless>,
{
    // There is nowhere left to report that this failed.
    let _ = anstream::stderr().lock().write_all(text.into().as_str().as_bytes());
}

/// Tells the user why the call cannot be served.
pub fn refuse(reason: impl std::fmt::Display) -> Failure {
    tell(&format!("error: {reason}\n"));
    Failure::Call
}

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
