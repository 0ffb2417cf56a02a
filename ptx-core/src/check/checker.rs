//! The state of a check, and what every rule asks of it.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::follow_on_errors::UnparsedNames;
use super::needs::Needs;
use super::state::{FunctionState, ModuleState};
use crate::declaration::directives::standard;
use crate::declaration::set::Index;
use crate::diagnostic::{Diagnostic, Result};
use crate::isa::gate::{Gate, Platform};
use crate::isa::target::Target;
use crate::isa::{TargetOption, Version};
use crate::template::holes::Holes;
use crate::text::Span;
use crate::tree::{MetadataSection, MetadataValue, TargetDirective};

pub(crate) struct Checker<'m> {
    pub(crate) index: &'static Index,
    pub(crate) version: Option<Version>,
    /// That of the latest `.target`, which may stand in a body. `None` if this release does not know it.
    pub(crate) target: Option<Target>,
    /// What the module is compiled for, if that is given.
    pub(crate) arch: Option<Target>,
    pub(crate) independent_textures: bool,
    pub(crate) metadata_labels: FxHashSet<&'m str>,
    pub(crate) module: ModuleState<'m>,
    pub(crate) body: RefCell<FunctionState<'m>>,
    pub(crate) lost: UnparsedNames<'m>,
    /// Present for a template.
    pub(crate) holes: Option<&'m Holes<'m>>,
    /// If present, needs are noted here and not judged.
    pub(crate) uses: Option<RefCell<Needs>>,
    /// How many more misspelled names get a search for what was meant, which takes a pass over the names.
    pub(crate) suggestions: Cell<u32>,
    pub(crate) found: Vec<Diagnostic>,
}

impl<'m> Checker<'m> {
    pub(crate) fn new(index: &'static Index, version: Option<Version>) -> Self {
        Self {
            index,
            version,
            target: None,
            arch: None,
            independent_textures: false,
            metadata_labels: FxHashSet::default(),
            module: ModuleState::default(),
            body: RefCell::default(),
            lost: UnparsedNames::default(),
            holes: None,
            uses: None,
            suggestions: Cell::new(64),
            found: Vec::new(),
        }
    }

    /// Notes the options of a `.target` in the header.
    pub(crate) fn note_options(&mut self, directive: &TargetDirective) {
        self.independent_textures |= directive.option(TargetOption::TexmodeIndependent).is_some();
    }

    /// Instructions may name the labels of a metadata section that comes later.
    pub(crate) fn note_labels(&mut self, section: &'m MetadataSection) {
        for value in section.elements.iter().flat_map(|element| &element.values) {
            if let MetadataValue::Label(label) = value {
                self.metadata_labels.insert(label);
            }
        }
    }

    pub(crate) fn report(&mut self, verdict: Result<()>) {
        if let Err(fault) = verdict
            && !self.lost.explains(&fault)
        {
            self.found.push(fault);
        }
    }

    pub(crate) fn platform(&self) -> Platform<'_> {
        Platform { version: self.version, target: self.target.as_ref() }
    }

    /// Whether there may be declarations and calls that the tree does not show.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.lost.any() || self.holes.is_some_and(|holes| !holes.is_closed)
    }

    /// Whether the module may use things that this release has never heard of.
    pub(crate) fn is_from_the_future(&self) -> bool {
        self.version > Some(Version::LATEST)
    }

    /// No release of ptxas has 32-bit addressing for these targets.
    pub(crate) fn lacks_short_addresses(&self) -> bool {
        self.target.iter().chain(&self.arch).any(|target| target.number() >= 90)
            || self.holes.is_some_and(|holes| holes.setting.long_addresses)
    }

    pub(crate) fn require(&self, need: Gate, feature: &str, span: Span) -> Result<()> {
        self.require_with(need, span, || feature.to_owned())
    }

    /// Holds a directive to its gates.
    pub(crate) fn directive(&self, word: &str, span: Span) -> Result<()> {
        self.gates(standard::named(word).map_or(&[], |directive| directive.gates), word, span)
    }

    pub(crate) fn gates(&self, gates: &[Gate], feature: &str, span: Span) -> Result<()> {
        gates.iter().try_for_each(|gate| self.require(*gate, feature, span))
    }

    pub(crate) fn require_with(
        &self,
        need: Gate,
        span: Span,
        feature: impl FnOnce() -> String,
    ) -> Result<()> {
        match &self.uses {
            Some(uses) => uses.borrow_mut().note(need, span, feature),
            None if self.platform().meets(need) => {}
            None => return Err(self.platform().refusal(need, &feature(), span)),
        }
        Ok(())
    }
}
