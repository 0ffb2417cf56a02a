//! The state of a check, and what every rule asks of it.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::distant::Distant;
use super::holes::Holes;
use super::lost::Lost;
use super::uses::Uses;
use super::within::Within;
use crate::declaration::set::Index;
use crate::declaration::standard_directives;
use crate::diagnostic::{Diagnostic, Result};
use crate::isa::gate::{Gate, Platform};
use crate::isa::target::Target;
use crate::isa::{TargetOption, Version};
use crate::text::Span;
use crate::tree::{MetadataSection, MetadataValue, TargetDirective};

pub(super) struct Checker<'m> {
    pub(super) index: &'static Index,
    pub(super) version: Option<Version>,
    /// That of the latest `.target`, which may stand in a body. `None` if this release does not know it.
    pub(super) target: Option<Target>,
    /// What the module is compiled for, if that is given.
    pub(super) arch: Option<Target>,
    pub(super) independent_textures: bool,
    pub(super) metadata_labels: FxHashSet<&'m str>,
    pub(super) distant: Distant<'m>,
    pub(super) within: RefCell<Within<'m>>,
    pub(super) lost: Lost<'m>,
    /// Present for a template.
    pub(super) holes: Option<&'m Holes<'m>>,
    /// If present, needs are noted here and not judged.
    pub(super) uses: Option<RefCell<Uses>>,
    /// How many more misspelled names get a search for what was meant, which takes a pass over the names.
    pub(super) suggestions: Cell<u32>,
    pub(super) found: Vec<Diagnostic>,
}

impl<'m> Checker<'m> {
    pub(super) fn new(index: &'static Index, version: Option<Version>) -> Self {
        Self {
            index,
            version,
            target: None,
            arch: None,
            independent_textures: false,
            metadata_labels: FxHashSet::default(),
            distant: Distant::default(),
            within: RefCell::default(),
            lost: Lost::default(),
            holes: None,
            uses: None,
            suggestions: Cell::new(64),
            found: Vec::new(),
        }
    }

    /// Notes the options of a `.target` in the header.
    pub(super) fn note_options(&mut self, directive: &TargetDirective) {
        self.independent_textures |= directive.option(TargetOption::TexmodeIndependent).is_some();
    }

    /// Instructions may name the labels of a metadata section that comes later.
    pub(super) fn note_labels(&mut self, section: &'m MetadataSection) {
        for value in section.elements.iter().flat_map(|element| &element.values) {
            if let MetadataValue::Label(label) = value {
                self.metadata_labels.insert(label);
            }
        }
    }

    pub(super) fn report(&mut self, verdict: Result<()>) {
        if let Err(fault) = verdict
            && !self.lost.explains(&fault)
        {
            self.found.push(fault);
        }
    }

    pub(super) fn platform(&self) -> Platform<'_> {
        Platform { version: self.version, target: self.target.as_ref() }
    }

    /// Whether there may be declarations and calls that the tree does not show.
    pub(super) fn is_incomplete(&self) -> bool {
        self.lost.any() || self.holes.is_some_and(|holes| !holes.is_closed)
    }

    /// Whether the module may use things that this release has never heard of.
    pub(super) fn is_from_the_future(&self) -> bool {
        self.version > Some(Version::LATEST)
    }

    /// No release of ptxas has 32-bit addressing for these targets.
    pub(super) fn lacks_short_addresses(&self) -> bool {
        self.target.iter().chain(&self.arch).any(|target| target.number() >= 90)
            || self.holes.is_some_and(|holes| holes.setting.long_addresses)
    }

    pub(super) fn require(&self, need: Gate, feature: &str, span: Span) -> Result<()> {
        self.require_with(need, span, || feature.to_owned())
    }

    /// Holds a directive to its gates.
    pub(super) fn directive(&self, word: &str, span: Span) -> Result<()> {
        self.gates(
            standard_directives::named(word).map_or(&[], |directive| directive.gates),
            word,
            span,
        )
    }

    pub(super) fn gates(&self, gates: &[Gate], feature: &str, span: Span) -> Result<()> {
        gates.iter().try_for_each(|gate| self.require(*gate, feature, span))
    }

    pub(super) fn require_with(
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
