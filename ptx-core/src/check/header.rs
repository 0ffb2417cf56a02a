//! The header, and pragmas.

use super::checker::Checker;
use super::need::{Need, Platform, since};
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::Version;
use crate::isa::target::{Arch, KNOWN, Target};
use crate::span::{Span, Spanned};
use crate::tree::{AddressSize, Name, StringLiteral, TargetDirective, VersionDirective};

impl Checker<'_> {
    pub(super) fn address_size(&self, size: &AddressSize) -> Result<()> {
        if size.bits == 32 && self.lacks_short_addresses() {
            let message = "sm_90 and later have only 64-bit addresses";
            return Err(Diagnostic::error(Code::BadDirective, size.span, message));
        }
        self.require(since(2, 3, 10), ".address_size", size.span)
    }

    /// Of several architectures the last one counts, from there to the end of the module.
    pub(super) fn target_directive(&mut self, directive: &TargetDirective) -> Result<()> {
        for name in directive.architectures() {
            let target = Target::named(name, &self.index.targets);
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
        let vendors = self.index.targets.iter().map(|vendor| vendor.name);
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
}

pub(super) fn version(&VersionDirective { version, span }: &VersionDirective) -> Result<()> {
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
