//! The bytes of a file as text, and a changed text as bytes again.
//!
//! Bytes that are no character become U+FFFD. They do no harm in a comment, and are an error anywhere else.

use std::char::REPLACEMENT_CHARACTER;
use std::io;

/// How a file that is not plain UTF-8 was written.
pub struct Encoding {
    form: Form,
    /// The bytes of each U+FFFD in the text, one after another, and where each ends.
    replaced: Vec<u8>,
    ends: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// A byte order mark stays in the text, so that the parser can warn of it.
    pub fn decode(bytes: &[u8]) -> io::Result<(String, Self)> {
        let form = match bytes {
            [0xff, 0xfe, ..] => Form::Utf16Little,
            [0xfe, 0xff, ..] => Form::Utf16Big,
            _ => Form::Utf8,
        };
        let mut encoding = Self { form, replaced: Vec::new(), ends: Vec::new() };
        let text = if form == Form::Utf8 { encoding.utf8(bytes) } else { encoding.utf16(bytes)? };
        Ok((text, encoding))
    }

    pub fn is_utf16(&self) -> bool {
        self.form != Form::Utf8
    }

    /// The text must still have each U+FFFD, in the same order.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let (mut bytes, mut ends, mut start) = (Vec::new(), self.ends.iter(), 0);
        for part in text.split(REPLACEMENT_CHARACTER) {
            if self.is_utf16() {
                bytes
                    .extend(part.encode_utf16().flat_map(|unit| self.in_order(unit.to_le_bytes())));
            } else {
                bytes.extend(part.as_bytes());
            }
            let end = ends.next().map_or(start, |end| *end as usize);
            bytes.extend(&self.replaced[start..end]);
            start = end;
        }
        bytes
    }

    fn utf8(&mut self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            for genuine in chunk.valid().matches(REPLACEMENT_CHARACTER) {
                self.replace(genuine.as_bytes());
            }
            if !chunk.invalid().is_empty() {
                text.push(self.replace(chunk.invalid()));
            }
        }
        text
    }

    fn utf16(&mut self, bytes: &[u8]) -> io::Result<String> {
        let (pairs, []) = bytes.as_chunks() else {
            return Err(io::Error::other("it is UTF-16, but ends in the middle of a character"));
        };
        let units: Vec<u16> =
            pairs.iter().map(|pair| u16::from_le_bytes(self.in_order(*pair))).collect();
        let text = char::decode_utf16(units).map(|read| {
            let unit = match read {
                Ok(REPLACEMENT_CHARACTER) => REPLACEMENT_CHARACTER as u16,
                Ok(character) => return character,
                Err(error) => error.unpaired_surrogate(),
            };
            self.replace(&self.in_order(unit.to_le_bytes()))
        });
        Ok(text.collect())
    }

    /// From little-endian to the order of the file, or back.
    fn in_order(&self, [first, second]: [u8; 2]) -> [u8; 2] {
        if self.form == Form::Utf16Big { [second, first] } else { [first, second] }
    }

    fn replace(&mut self, bytes: &[u8]) -> char {
        self.replaced.extend(bytes);
        self.ends.push(self.replaced.len() as u32);
        REPLACEMENT_CHARACTER
    }
}
