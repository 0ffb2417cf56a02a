//! The header, and the directives that declare no name.

use rustc_hash::FxHashSet;

use super::Checker;
use super::need::{Need, Platform, since};
use crate::diagnostic::{Code, Result, clipped};
use crate::isa::target::{Arch, KNOWN, Target};
use crate::{
    DataValue, DebugSymbol, Diagnostic, InstructionSet, Item, MetadataValue, Module, Name,
    Resolution, Section, SectionLine, Span, Spanned, Statement, StringLiteral, TargetDirective,
    Version, VersionDirective,
};

pub(super) fn metadata_labels<I>(module: &Module<I>) -> FxHashSet<&str> {
    let elements = module.items.iter().flat_map(|item| match item {
        Item::Metadata(section) => section.elements.as_slice(),
        _ => &[],
    });
    let labels = elements.flat_map(|element| &element.values).filter_map(|value| match value {
        MetadataValue::Label(label) => Some(label.as_str()),
        _ => None,
    });
    labels.collect()
}

impl Checker<'_> {
    pub(super) fn directive<I>(&mut self, item: &Item<I>) -> Result<()> {
        match item {
            Item::Version(directive) => version(directive),
            Item::Target(directive) => self.target_directive(directive),
            Item::AddressSize(size) if size.bits == 32 && self.lacks_short_addresses() => {
                Err(Diagnostic::error(
                    Code::BadDirective,
                    size.span,
                    "sm_90 and later have only 64-bit addresses",
                ))
            }
            Item::AddressSize(size) => self.require(since(2, 3, 10), ".address_size", size.span),
            Item::Pragma(pragma) => self.pragma(&pragma.strings, pragma.span),
            Item::File(file) if file.timestamp.is_some() => {
                self.require(since(3, 2, 10), "a timestamp in .file", file.span)
            }
            Item::Section(section) => self.section(section),
            Item::IntermediateSource(source) => {
                self.require(since(9, 4, 10), ".nv_intermediate_source_section", source.span())
            }
            Item::Metadata(section) => {
                self.require(since(9, 5, 107), ".metadata_section", section.span)
            }
            _ => Ok(()),
        }
    }

    /// Of several architectures the last one counts, from there to the end of the module.
    pub(super) fn target_directive(&mut self, directive: &TargetDirective) -> Result<()> {
        for name in directive.architectures() {
            let target = Target::named(name, self.vendors);
            let first = target.as_ref().map(Target::since);
            if target.is_some() || Arch::parse(name).is_some() {
                self.target = target;
            }
            let platform = Platform { version: self.version, target: None };
            let verdict = match first.map(|first| Need::Since(first, 10)) {
                Some(need) if platform.meets(need) => Ok(()),
                Some(need) => Err(platform.refusal(need, name, name.span())),
                None => Err(self.unknown_target(name)),
            };
            self.report(verdict);
        }
        for name in &directive.names {
            let fault = |message| Err(Diagnostic::error(Code::BadDirective, name.span(), message));
            match name.as_str() {
                "debug" => self.require(since(3, 0, 10), "the option debug", name.span())?,
                "texmode_unified" if self.independent_textures => {
                    return fault("texmode_unified cannot be combined with texmode_independent");
                }
                "texmode_unified" | "texmode_independent" => {
                    self.require(since(1, 5, 10), name, name.span())?
                }
                "map_f64_to_f32"
                    if self.target.as_ref().is_some_and(|target| target.number() >= 13) =>
                {
                    return fault("map_f64_to_f32 is only for targets before sm_13");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn unknown_target(&self, name: &Name) -> Diagnostic {
        let shown = clipped(name);
        // NVIDIA still adds targets between the recent ones.
        if self.is_from_the_future() || Arch::parse(name).is_some_and(|arch| arch.number >= 100) {
            let message = format!("the target {shown} is newer than this release knows");
            return Diagnostic::warning(Code::UnknownTarget, name.span(), message)
                .with_help("what needs a certain target is not checked");
        }
        let error =
            Diagnostic::error(Code::UnknownTarget, name.span(), format!("unknown target {shown}"));
        let known = KNOWN.iter().rev().map(|(name, _)| *name);
        let vendors = self.vendors.iter().map(|vendor| vendor.name);
        error.suggesting(name, &mut known.chain(TargetDirective::OPTIONS).chain(vendors))
    }

    pub(super) fn pragma(&self, strings: &[StringLiteral], span: Span) -> Result<()> {
        self.require(since(2, 0, 10), ".pragma", span)?;
        match strings.iter().find(|string| string.as_str() == "mma_throughput") {
            Some(string) => {
                self.require(since(9, 3, 10), "the pragma mma_throughput", string.span())
            }
            None => Ok(()),
        }
    }

    fn section(&self, section: &Section) -> Result<()> {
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

    /// The rules that tie distant directives together.
    pub(super) fn whole_module<I: InstructionSet>(&mut self, resolution: &Resolution<'_, I>) {
        let module = resolution.module;
        let (mut files, mut labels, mut has_sections) =
            (FxHashSet::default(), FxHashSet::default(), false);
        for item in &module.items {
            has_sections |= matches!(item, Item::Section(_) | Item::Dwarf(_));
            match item {
                Item::File(file) if !files.insert(file.index) => {
                    let message = format!("the file index {} is already in use", file.index);
                    self.report(Err(Diagnostic::error(Code::Redeclared, file.span, message)));
                }
                Item::Section(section) => {
                    for line in section.lines.symbolic() {
                        if let SectionLine::Label(label) = line
                            && !labels.insert(label.name.as_str())
                        {
                            let message =
                                format!("the label {} is already defined", clipped(&label.name));
                            self.report(Err(Diagnostic::error(
                                Code::Redeclared,
                                label.name.span(),
                                message,
                            )));
                        }
                    }
                }
                _ => {}
            }
        }
        if self.lost.any() {
            return;
        }
        if module.version().is_none() || module.target().is_none() {
            let message = "a module starts with .version and .target";
            self.report(Err(Diagnostic::error(Code::Header, module.items.first().span(), message)));
        }
        let debug =
            module.targets().flat_map(|directive| &directive.names).find(|name| *name == "debug");
        if let Some(debug) = debug.filter(|_| !has_sections) {
            let message =
                "the option debug needs debug information, and this module has no .section";
            self.report(Err(Diagnostic::error(Code::BadDirective, debug.span(), message)));
        }
        for (statement, names) in
            module.functions().flat_map(|function| resolution.statements(function))
        {
            if let Statement::Loc(loc) = statement
                && let Some(DebugSymbol::Name(name)) =
                    loc.inlined.as_ref().map(|inlined| &inlined.function_name.base)
                && !labels.contains(name.as_str())
                && names.with_later().lookup(name).is_none()
            {
                let message = format!("no section defines the label {}", clipped(name));
                self.report(Err(Diagnostic::error(Code::Undeclared, name.span(), message)));
            }
        }
    }
}

fn version(&VersionDirective { version, span }: &VersionDirective) -> Result<()> {
    if version > Version::LATEST {
        let message = format!(
            "PTX ISA {version} is newer than {}, the latest that this release knows",
            Version::LATEST
        );
        return Err(Diagnostic::warning(Code::UnknownVersion, span, message));
    }
    match Version::all().find(|known| *known >= version) {
        Some(next) if next != version => {
            let error = Diagnostic::error(
                Code::UnknownVersion,
                span,
                format!("there is no PTX ISA {version}"),
            );
            Err(error.with_help(format!("the next version is {next}")))
        }
        _ => Ok(()),
    }
}
