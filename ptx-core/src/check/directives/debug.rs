//! What describes a module to tools: files, source positions, debug sections and the metadata section.

use rustc_hash::FxHashSet;

use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::gate::since;
use crate::text::Spanned;
use crate::tree::{
    DataValue, DebugSymbol, Dwarf, File, Inlined, Loc, Metadata, MetadataSection, MetadataValue,
    Section, SectionLine, SourcePosition,
};

impl<'m> Checker<'m> {
    pub(crate) fn file(&mut self, file: &File) -> Result<()> {
        if file.timestamp.is_some() {
            self.report(self.require(since!(3, 2), "a timestamp in .file", file.span));
        }
        if self.module.files.insert(file.index) {
            return Ok(());
        }
        let message = format!("the file index {} is already in use", file.index);
        Err(Diagnostic::error(Code::Redeclared, file.span, message))
    }

    /// The gate is the same for every line, so only the first is held to it.
    pub(crate) fn dwarf(&mut self, dwarf: &Dwarf) -> Result<()> {
        self.module.has_sections = true;
        if std::mem::replace(&mut self.module.has_dwarf_lines, true) {
            return Ok(());
        }
        self.directive("@@DWARF", dwarf.span)
    }

    pub(crate) fn loc(&mut self, loc: &'m Loc) -> Result<()> {
        let verdict = loc.inlined.as_deref().map_or(Ok(()), |inlined| self.inlined(inlined));
        self.module.positions.insert(loc.position);
        verdict
    }

    fn inlined(&mut self, inlined: &'m Inlined) -> Result<()> {
        self.require(since!(7, 0), "inlined_at", inlined.span)?;
        match &inlined.function_name.base {
            DebugSymbol::Name(name) => self.module.awaited_labels.push(name),
            DebugSymbol::Section(name) if name.as_str() == ".debug_str" => {}
            DebugSymbol::Section(name) => {
                let message = "function_name takes a label of a section, or .debug_str";
                return Err(Diagnostic::error(Code::BadDirective, name.span(), message));
            }
        }
        if self.module.positions.contains(&inlined.at) || self.lost.any() {
            return Ok(());
        }
        let SourcePosition { file, line, column } = inlined.at;
        let message = format!(
            "no earlier .loc has the position {file} {line} {column} that inlined_at names"
        );
        Err(Diagnostic::error(Code::BadDirective, inlined.span, message))
    }

    pub(crate) fn section(&mut self, section: &'m Section) -> Result<()> {
        self.module.has_sections = true;
        for line in section.lines.symbolic() {
            if let SectionLine::Label(label) = line {
                self.module.section_labels.insert(&label.name);
            }
        }
        self.directive(".section", section.name.span())?;
        // Unpacking the numbers costs as much as parsing them, and a recent module may have any.
        if self.uses.is_none() && self.platform().meets(since!(7, 5)) {
            return Ok(());
        }
        section.lines.try_each(|line| {
            let data = match line {
                SectionLine::Label(label) => {
                    return self.require(since!(7, 0), "a label in a section", label.span);
                }
                SectionLine::Data(data) => data,
            };
            let (need, feature) = match &data.value {
                DataValue::Address(address) if address.offset.is_some() => {
                    (since!(3, 2), "a label with an offset")
                }
                DataValue::Difference(..) => (since!(7, 5), "a difference of labels"),
                DataValue::Integers(values) if values.iter().any(|value| value.is_negative()) => {
                    (since!(7, 5), "a negative number in a section")
                }
                _ => return Ok(()),
            };
            self.require(need, feature, data.span)
        })
    }

    /// At the end of the module: whether it has the sections that it relies on.
    pub(crate) fn awaited_sections(&mut self) {
        if let Some(debug) = self.module.debug.filter(|_| !self.module.has_sections) {
            let message =
                "the option debug needs debug information, and this module has no .section";
            self.report(Err(Diagnostic::error(Code::BadDirective, debug, message)));
        }
        for name in std::mem::take(&mut self.module.awaited_labels) {
            if !self.module.section_labels.contains(name.as_str()) {
                let message = format!("no section defines the label {}", clipped(name));
                self.report(Err(Diagnostic::error(Code::Undeclared, name.span(), message)));
            }
        }
    }

    pub(crate) fn metadata(&mut self, section: &MetadataSection) -> Result<()> {
        let fault = |code, span, message: String| Err(Diagnostic::error(code, span, message));
        if std::mem::replace(&mut self.module.has_metadata, true) {
            let message = "a module has only one .metadata_section".to_owned();
            return fault(Code::Redeclared, section.span, message);
        }
        match section.domain {
            Some(1) => self.require(since!(9, 5, "sm_107f"), ".metadata_domain", section.span)?,
            Some(other) if !self.is_from_the_future() => {
                let message = format!("the only .metadata_domain is 1, not {other}");
                return fault(Code::BadValue, section.span, message);
            }
            _ => {}
        }
        let (mut indices, mut labels) = (FxHashSet::default(), FxHashSet::default());
        for Metadata { index, values, span, .. } in &section.elements {
            for value in values {
                match value {
                    MetadataValue::Index(other) if !indices.contains(other) => {
                        let message = format!("no earlier .metadata has the index {other}");
                        return fault(Code::Undeclared, *span, message);
                    }
                    MetadataValue::Label(label) if !labels.insert(label.as_str()) => {
                        let message = format!("the label {} is already defined", clipped(label));
                        return fault(Code::Redeclared, label.span(), message);
                    }
                    _ => {}
                }
            }
            if !indices.insert(index) {
                let message = format!("the metadata index {index} is already in use");
                return fault(Code::Redeclared, *span, message);
            }
        }
        Ok(())
    }
}
