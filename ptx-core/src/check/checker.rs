//! The state of a check, and what every rule asks of it.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::follow_on_errors::UnparsedNames;
use super::needs::Needs;
use crate::declaration::directives::standard;
use crate::declaration::sets::index::Index;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::gate::{Gate, Platform};
use crate::isa::target::Target;
use crate::isa::{TargetOption, Version};
use crate::resolve::{Signature, SymbolId, SymbolKind};
use crate::template::holes::Holes;
use crate::text::Span;
use crate::tree::{Alias, MetadataSection, MetadataValue, Name, SourcePosition, TargetDirective};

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
    /// For each item, whether its instructions are known to pass under the header's target. Later items may be missing.
    pub(crate) faultless: Vec<bool>,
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
            faultless: Vec::new(),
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

    #[inline]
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
        let gates = standard::named(word).map_or(&[][..], |directive| directive.gates);
        self.gates(gates, word, span).map_err(|error| match standard::successor(word) {
            Some(new) if error.kind() == Code::Removed => error.with_help(format!("write {new}")),
            _ => error,
        })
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

/// For the rules that tie distant directives together.
#[derive(Default)]
pub(crate) struct ModuleState<'m> {
    pub(super) files: FxHashSet<u32>,
    pub(super) section_labels: FxHashSet<&'m str>,
    pub(super) has_sections: bool,
    pub(super) has_dwarf_lines: bool,
    /// The labels after `function_name`, which a later section may define.
    pub(super) awaited_labels: Vec<&'m Name>,
    /// The option `debug` of a `.target`.
    pub(super) debug: Option<Span>,
    /// Those of every `.loc` so far.
    pub(super) positions: FxHashSet<SourcePosition>,
    pub(super) has_metadata: bool,
    /// For the first label of a range such as `L<8>`, how many are known to be there.
    pub(super) label_runs: FxHashMap<SymbolId, u32>,
    /// For a list or a table of functions, those that a call is compared with.
    pub(super) callees: RefCell<FxHashMap<SymbolId, Callees<'m>>>,
    pub(super) aliases: Vec<&'m Alias>,
}

impl ModuleState<'_> {
    /// Says whether there were any.
    pub(super) fn forget_callees(&mut self) -> bool {
        !std::mem::take(self.callees.get_mut()).is_empty()
    }
}

/// One function of each signature, or what is wrong with the table.
pub(super) type Callees<'m> = std::result::Result<Vec<Signature<'m>>, String>;

/// About the function that it is in.
#[derive(Default)]
pub(crate) struct FunctionState<'m> {
    /// `None` outside a body.
    pub(super) function: Option<Signature<'m>>,
    /// The `.param` variables that calls have given results so far.
    pub(super) results: FxHashSet<SymbolId>,
    /// For the words of each modifier that is uniform in a function, its value.
    pub(super) uniform: Vec<(&'static [&'static str], &'static str)>,
}

impl FunctionState<'_> {
    pub(super) fn is_kernel(&self) -> bool {
        self.function.is_some_and(|function| function.kind == SymbolKind::Kernel)
    }
}
