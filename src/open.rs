//! Reading and parsing a file for a subcommand that stops at its first fault.

use std::path::Path;

use ptx_instructions::{Instruction, Module};

use crate::input::Input;
use crate::outcome::{Failure, Outcome, tell};
use crate::report::Report;

impl Input {
    /// Like [`Input::read`], and tells the user if that fails.
    pub fn open(path: &Path) -> Outcome<Self> {
        Self::read(path).map_err(|unread| {
            tell(&Report::unread(&unread).drawn());
            unread.failure()
        })
    }

    /// Parses the text, and tells the user of its first fault.
    pub fn parse(&self) -> Outcome<Module<Instruction>> {
        ptx_instructions::parse(&self.text).map_err(|error| {
            tell(&Report::of(&error, self).drawn());
            Failure::Faults
        })
    }
}
