//! Files to text, and back.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::string::FromUtf8Error;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use ptx_instructions::Parser;

use crate::outcome::Failure;

/// The text of a file, under the name that the user gave it.
pub struct Input {
    pub name: String,
    pub text: String,
    /// The file's bytes, if they are not those of the text.
    original: Option<Vec<u8>>,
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
            Ok(bytes) => Ok(Self::decode(name, bytes)),
            Err(error) => Err(Unread { name, error }),
        }
    }

    /// A byte order mark stays in the text, so that the parser can warn of it. Bytes that are not UTF-8 do
    /// no harm in a comment, and are an error anywhere else.
    fn decode(name: String, bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes).map_err(FromUtf8Error::into_bytes) {
            Ok(text) => Self { name, text, original: None },
            Err(bytes) => {
                let text = encoding(&bytes).decode_without_bom_handling(&bytes).0.into_owned();
                Self { name, text, original: Some(bytes) }
            }
        }
    }

    /// A changed text in the encoding of the file. The bytes that were not UTF-8 return to their places.
    pub fn encode<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        let Some(original) = &self.original else { return text.as_bytes().into() };
        if encoding(original) != UTF_8 {
            let bytes =
                if encoding(original) == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return text.encode_utf16().flat_map(bytes).collect();
        }
        let mut replaced = original.utf8_chunks().flat_map(|chunk| {
            let genuine = chunk.valid().matches(char::REPLACEMENT_CHARACTER).map(str::as_bytes);
            genuine.chain([chunk.invalid()])
        });
        let parts = text.split(char::REPLACEMENT_CHARACTER);
        parts
            .flat_map(|part| [part.as_bytes(), replaced.next().unwrap_or_default()].concat())
            .collect()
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

fn encoding(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding)
}
