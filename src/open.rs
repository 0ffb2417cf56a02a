//! Reading and parsing a file for a subcommand that stops at its first fault.

use std::path::Path;

use ptx_instructions::{Module, parse_as};

use crate::input::Input;
use crate::outcome::{Failure, Outcome, tell};
use crate::report::Report;
use crate::set::Set;

impl Input {
    /// Like [`Input::read`], and tells the user if that fails.
    pub fn open(path: &Path) -> Outcome<Self> {
        Self::read(path).map_err(|unread| {
            tell(&Report::unread(&unread).drawn());
            unread.failure()
        })
    }

    /// Parses the text, and tells the user of its first fault.
    pub fn parse<I: Set>(&self) -> Outcome<Module<I>> {
        parse_as(&self.text).map_err(|error| {
            tell(&Report::of(&error, self).drawn());
            Failure::Faults
        })
    }
}
