//! Files to text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use ptx_instructions::Parser;

use crate::outcome::Failure;

/// The text of a file, under the name that the user gave it.
pub struct Input {
    pub name: String,
    pub text: String,
}

/// Why a file has no text.
pub struct Unread {
    pub name: String,
    pub error: io::Error,
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Unread> {
        let name = path.display().to_string();
        match bytes(path) {
            Ok(bytes) => Ok(Self { name, text: decode(bytes) }),
            Err(error) => Err(Unread { name, error }),
        }
    }
}

impl Unread {
    pub fn failure(&self) -> Failure {
        if self.error.kind() == io::ErrorKind::FileTooLarge {
            Failure::Faults
        } else {
            Failure::Call
        }
    }
}

fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    const MOST: u64 = Parser::MAX_BYTES as u64;
    let within_limit = |length: u64| match length {
        ..=MOST => Ok(length as usize),
        _ => Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is longer than the limit of {MOST} bytes"),
        )),
    };
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        let file = File::open(path)?;
        bytes.try_reserve_exact(within_limit(file.metadata()?.len())?)?;
        Box::new(file)
    };
    within_limit(source.take(MOST + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// A byte order mark stays in the text, so that the parser can warn of it. Bytes that are not UTF-8 do
/// no harm in a comment, and are an error anywhere else.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let encoding = Encoding::for_bom(error.as_bytes()).map_or(UTF_8, |(encoding, _)| encoding);
        encoding.decode_without_bom_handling(error.as_bytes()).0.into_owned()
    })
}
