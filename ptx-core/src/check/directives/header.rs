//! The header.

use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::architecture::{Arch, KNOWN};
use crate::isa::gate::{Gate, since, until};
use crate::isa::target::Target;
use crate::isa::{TargetOption, Version};
use crate::text::{Span, Spanned};
use crate::tree::{AddressSize, Name, TargetDirective, VersionDirective};

impl Checker<'_> {
    pub(crate) fn address_size(&self, size: &AddressSize) -> Result<()> {
        self.directive(".address_size", size.span)?;
        match size.bits {
            // No release of ptxas has 32-bit addressing for the later targets.
            32 => {
                self.only_before(until!("sm_90"), ".address_size 32", size.span)?;
                if self.arch.as_ref().is_some_and(|arch| arch.has("sm_90")) {
                    let message = "32-bit addresses cannot be compiled for sm_90 or later";
                    return Err(Diagnostic::error(Code::BadDirective, size.span, message));
                }
                Ok(())
            }
            64 => Ok(()),
            bits => {
                let message = format!("an address has 32 or 64 bits, not {bits}");
                Err(Diagnostic::error(Code::BadValue, size.span, message))
            }
        }
    }

    /// For a part of the header that conflicts with later targets.
    fn only_before(&self, gate: Gate, feature: &str, span: Span) -> Result<()> {
        self.require(gate, feature, span).map_err(|_| {
            let first = gate.options[0].targets[0];
            let own = self.target.as_ref().map_or("", Target::name);
            let message =
                format!("{feature} is only for targets before {first}; this module targets {own}");
            Diagnostic::error(Code::BadDirective, span, message)
        })
    }

    /// Of several architectures the last one counts, from there to the end of the module.
    pub(crate) fn target_directive(&mut self, directive: &TargetDirective) {
        for name in &directive.names {
            let verdict = match TargetOption::from_word(name) {
                Some(option) => self.option(option, name),
                None => self.architecture(name),
            };
            self.report(verdict);
        }
    }

    fn architecture(&mut self, name: &Name) -> Result<()> {
        let target = Target::named(name, &self.index.targets);
        let first = target.as_ref().map(Target::since);
        if target.is_some() || Arch::parse(name).is_some() {
            self.target = target;
        }
        if let (Some(arch), Some(target)) = (&self.arch, &self.target)
            && !arch.runs(target)
        {
            let message =
                format!("a module for {} cannot be compiled for {}", target.name(), arch.name());
            return Err(Diagnostic::error(Code::NeedsTarget, name.span(), message));
        }
        match first {
            Some(first) if self.version.is_none_or(|own| own >= first) => Ok(()),
            Some(first) => Err(self.platform().needs_version(first, name, name.span())),
            None => Err(self.unknown_target(name)),
        }
    }

    fn option(&mut self, option: TargetOption, name: &Name) -> Result<()> {
        let span = name.span();
        match option {
            TargetOption::Debug => {
                self.module.debug.get_or_insert(span);
                self.require(since!(3, 0), "the option debug", span)
            }
            TargetOption::MapF64ToF32 => self.only_before(until!("sm_13"), name, span),
            _ if (option == TargetOption::TexmodeIndependent) != self.independent_textures => {
                let message =
                    format!("{name} conflicts with the texturing mode of the module's header");
                Err(Diagnostic::error(Code::BadDirective, span, message))
            }
            _ => self.require(since!(1, 5), name, span),
        }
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
        let options = TargetOption::ALL.iter().map(|option| option.word());
        let vendors = self.index.targets.iter().map(|vendor| vendor.name);
        error.suggesting(name, &mut known.chain(options).chain(vendors))
    }
}

pub(crate) fn version(&VersionDirective { version, span }: &VersionDirective) -> Result<()> {
    if version > Version::LATEST {
        let latest = Version::LATEST;
        let message =
            format!("PTX ISA {version} is newer than {latest}, the latest that this release knows");
        return Err(Diagnostic::warning(Code::UnknownVersion, span, message));
    }
    match Version::all().find(|known| *known >= version) {
        Some(next) if next != version => {
            let message = format!("there is no PTX ISA {version}");
            let error = Diagnostic::error(Code::UnknownVersion, span, message);
            Err(error.with_help(format!("the next version is {next}")))
        }
        _ => Ok(()),
    }
}
