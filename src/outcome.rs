//! How a command ends, and writing its output.

use std::io::{self, BufWriter, Write};

/// Why a command failed, as its exit status. The user has been told by then.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    /// The PTX has faults.
    Faults = 1,
    /// The call was wrong, or a file could not be read or written.
    Call = 2,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Writes to standard output. A reader that has left, as `head` does, is no failure.
pub fn output(write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            tell(&format!("error: cannot write the output: {error}\n"));
            Err(Failure::Call)
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, in colour if that is a terminal.
pub fn tell(text: &str) {
    // There is nowhere left to report that this failed.
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// Tells the user why the call cannot be served.
pub fn refuse(reason: impl std::fmt::Display) -> Failure {
    tell(&format!("error: {reason}\n"));
    Failure::Call
}
