//! Files to text and to a module, with their faults told to the user, and text back to bytes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ptx_instructions::vendor::Erased;
use ptx_instructions::{
    Diagnostic, InstructionSet, Module, Parser, Spanned, parse_as, parse_recovering_as,
};
use ptx_passes::lines::SourceLines;

use super::encoding::Encoding;
use crate::report::diagnostic::Report;
use crate::report::status::{Failure, Outcome, tell};

/// The text of a file, under the name that the user gave it.
pub struct Input {
    pub name: String,
    pub text: String,
    /// `None` if the file's bytes are those of the text.
    pub encoding: Option<Encoding>,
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
        match bytes(path).and_then(decode) {
            Ok((text, encoding)) => Ok(Self { name, text, encoding }),
            Err(error) => Err(Unread { name, error }),
        }
    }

    /// A changed text in the encoding of the file. The bytes that were no characters return to their places.
    pub fn encode<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        match &self.encoding {
            Some(encoding) => encoding.encode(text).into(),
            None => text.as_bytes().into(),
        }
    }
}

impl Unread {
    pub fn failure(&self) -> Failure {
        match self.error.kind() {
            io::ErrorKind::FileTooLarge => Failure::Faults,
            _ => Failure::Call,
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

fn decode(bytes: Vec<u8>) -> io::Result<(String, Option<Encoding>)> {
    match String::from_utf8(bytes) {
        Ok(text) => Ok((text, None)),
        Err(error) => Encoding::decode(error.as_bytes()).map(|(text, how)| (text, Some(how))),
    }
}

impl Input {
    /// Like [`Input::read`], and tells the user if that fails.
    pub fn open(path: &Path) -> Outcome<Self> {
        Self::read(path).map_err(|unread| {
            tell(&Report::unread(&unread).drawn());
            unread.failure()
        })
    }

    /// Parses the text, and tells the user of its first fault.
    pub fn parse<I: InstructionSet>(&self) -> Outcome<Module<I>> {
        parse_as(&self.text).map_err(|error| self.fail(&[error]))
    }

    /// Parses and checks the text, and tells the user of its errors.
    pub fn checked<I: InstructionSet>(&self) -> Outcome<Module<I>> {
        let module = self.parse::<I>()?;
        let errors: Vec<_> = module.check().into_iter().filter(Diagnostic::is_error).collect();
        if errors.is_empty() { Ok(module) } else { Err(self.fail(&errors)) }
    }

    /// Tells the user of these faults in the text.
    pub fn fail(&self, errors: &[Diagnostic]) -> Failure {
        self.tell(errors);
        Failure::Faults
    }

    /// Shows the user these diagnostics. One that says the same in many places is shown at the first, with its count.
    pub fn tell(&self, diagnostics: &[Diagnostic]) {
        let mut diagnostics = diagnostics.to_vec();
        Diagnostic::locate(&mut diagnostics, &self.text);
        let (mut firsts, mut numbers, mut repeats) = (Vec::new(), HashMap::new(), Vec::new());
        for each in &diagnostics {
            let number = *numbers.entry((each.code(), each.message())).or_insert(firsts.len());
            if number == firsts.len() {
                firsts.push(each.clone());
                repeats.push((0, 0));
            }
            repeats[number] = (repeats[number].0 + 1, each.line().unwrap_or(1));
        }
        for (report, (count, last)) in self.reports(&firsts).iter().zip(repeats) {
            tell(&report.drawn());
            if count > 1 {
                tell(&format!("note: this is so in {count} places, the last on line {last}\n\n"));
            }
        }
    }

    /// A report for each diagnostic, with the line of the source that the PTX was compiled from.
    pub fn reports<'a>(&'a self, diagnostics: &'a [Diagnostic]) -> Vec<Report<'a>> {
        let has_lines = !diagnostics.is_empty() && self.text.contains(".loc");
        let module = has_lines.then(|| parse_recovering_as::<Erased>(&self.text).module);
        let lines = module.as_ref().map(SourceLines::new).unwrap_or_default();
        let report = |each| Report::of(each, self).compiled_from(lines.at(each.span()));
        diagnostics.iter().map(report).collect()
    }
}
