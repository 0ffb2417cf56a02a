//! Reading and parsing a file, and telling the user of its faults.

use std::path::Path;

use ptx_instructions::{Diagnostic, Module, Spanned, parse_as, parse_recovering_as};
use ptx_passes::lines::SourceLines;

use super::input::Input;
use crate::report::diagnostic::Report;
use crate::report::status::{Failure, Outcome, tell};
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
        parse_as(&self.text).map_err(|error| self.fail::<I>(&[error]))
    }

    /// Tells the user of these faults in the text.
    pub fn fail<I: Set>(&self, errors: &[Diagnostic]) -> Failure {
        self.tell::<I>(errors);
        Failure::Faults
    }

    /// Shows the user these diagnostics.
    pub fn tell<I: Set>(&self, diagnostics: &[Diagnostic]) {
        let mut diagnostics = diagnostics.to_vec();
        Diagnostic::locate(&mut diagnostics, &self.text);
        self.reports::<I>(&diagnostics).iter().for_each(|report| tell(&report.drawn()));
    }

    /// A report for each diagnostic, with the line of the source that the PTX was compiled from.
    pub fn reports<'a, I: Set>(&'a self, diagnostics: &'a [Diagnostic]) -> Vec<Report<'a>> {
        let has_lines = !diagnostics.is_empty() && self.text.contains(".loc");
        let module = has_lines.then(|| parse_recovering_as::<I>(&self.text).module);
        let lines = module.as_ref().map(SourceLines::new).unwrap_or_default();
        let report = |each| Report::of(each, self).compiled_from(lines.at(each.span()));
        diagnostics.iter().map(report).collect()
    }
}
