//! Debug information: files, source positions and sections.

use super::checker::Checker;
use super::need::since;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::resolve::Names;
use crate::span::Spanned;
use crate::tree::{DataValue, DebugSymbol, File, Label, Loc, Section, SectionLine};

impl<'m> Checker<'m> {
    pub(super) fn file(&mut self, file: &File) -> Result<()> {
        if file.timestamp.is_some() {
            self.report(self.require(since(3, 2, 10), "a timestamp in .file", file.span));
        }
        if self.distant.files.insert(file.index) {
            return Ok(());
        }
        let message = format!("the file index {} is already in use", file.index);
        Err(Diagnostic::error(Code::Redeclared, file.span, message))
    }

    pub(super) fn loc(&mut self, loc: &'m Loc, names: Names<'_>) -> Result<()> {
        let Some(inlined) = &loc.inlined else { return Ok(()) };
        if let DebugSymbol::Name(name) = &inlined.function_name.base
            && names.with_later().lookup(name).is_none()
        {
            self.distant.awaited_labels.push(name);
        }
        self.require(since(7, 2, 10), "inlined_at", loc.span)
    }

    pub(super) fn section(&mut self, section: &'m Section) -> Result<()> {
        self.distant.has_sections = true;
        for line in section.lines.symbolic() {
            if let SectionLine::Label(Label { name, .. }) = line
                && !self.distant.section_labels.insert(name)
            {
                let message = format!("the label {} is already defined", clipped(name));
                self.report(Err(Diagnostic::error(Code::Redeclared, name.span(), message)));
            }
        }
        self.section_data(section)
    }

    fn section_data(&self, section: &Section) -> Result<()> {
        self.require(since(2, 0, 10), ".section", section.name.span())?;
        // Unpacking the numbers costs as much as parsing them, and a recent module may have any.
        if self.uses.is_none() && self.platform().meets(since(7, 5, 10)) {
            return Ok(());
        }
        let mut verdict = Ok(());
        section.lines.each(|line| {
            let (SectionLine::Data(data), Ok(())) = (line, &verdict) else { return };
            let (need, feature) = match &data.value {
                DataValue::Address(address) if address.offset.is_some() => {
                    (since(3, 2, 10), "a label with an offset")
                }
                DataValue::Difference(..) => (since(7, 5, 10), "a difference of labels"),
                DataValue::Integers(values) if values.iter().any(|value| value.negative) => {
                    (since(7, 5, 10), "a negative number in a section")
                }
                _ => return,
            };
            verdict = self.require(need, feature, data.span);
        });
        verdict
    }

    /// At the end of the module: whether it has the sections that it relies on.
    pub(super) fn awaited_sections(&mut self) {
        if let Some(debug) = self.distant.debug.filter(|_| !self.distant.has_sections) {
            let message =
                "the option debug needs debug information, and this module has no .section";
            self.report(Err(Diagnostic::error(Code::BadDirective, debug, message)));
        }
        for name in std::mem::take(&mut self.distant.awaited_labels) {
            if !self.distant.section_labels.contains(name.as_str()) {
                let message = format!("no section defines the label {}", clipped(name));
                self.report(Err(Diagnostic::error(Code::Undeclared, name.span(), message)));
            }
        }
    }
}
