//! The full check: all that ptxas's front end decides with the declarations and the header at hand.
//!
//! What it knows about an instruction comes from the instruction's declaration alone.

mod address;
mod call;
mod function;
mod header;
mod initializer;
mod instruction;
mod lost;
mod names;
mod need;
mod operand;
mod redeclaration;
mod requirements;
mod types;
mod variable;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

pub use requirements::{Feature, Requirements};

use crate::declaration::FormCache;
use crate::declaration::set::VendorTarget;
use crate::diagnostic::Result;
use crate::isa::target::Target;
use crate::{
    Diagnostic, Function, InstructionSet, Item, Module, Names, Recovered, Resolution, Span,
    Statement, Version,
};
use lost::Lost;
use need::{Need, Platform};
use requirements::Uses;

impl<I: InstructionSet> Module<I> {
    /// Checks names, operand types, declarations, ISA version and target, as `ptxas -c` does. The module is
    /// valid if no diagnostic [is an error](Diagnostic::is_error).
    ///
    /// A faulty statement gets one error. The diagnostics are in source order, and
    /// [`Diagnostic::locate`] gives them lines and columns.
    ///
    /// ```
    /// use ptx_core::{Module, ptx};
    ///
    /// #[ptx("acme.inc d;  d: .u32 modify;  since sm_90;")]
    /// pub struct Inc;
    ///
    /// let text = ".version 8.0 .target sm_80 .entry k() { .reg .b32 r; acme.inc r; }";
    /// let faults = text.parse::<Module<Inc>>()?.check();
    /// assert_eq!(faults[0].message(), "acme.inc needs sm_90 or later; this module targets sm_80");
    /// # Ok::<(), ptx_core::Diagnostic>(())
    /// ```
    pub fn check(&self) -> Vec<Diagnostic> {
        Checker::new(self).run(&self.resolve())
    }
}

impl<I: InstructionSet> Recovered<I> {
    /// Every fault of the text that this was parsed from: the parser's, and those that [`Module::check`]
    /// finds in what did parse, without any that only follow from a syntax error. They are in source order,
    /// and have their lines and columns.
    pub fn check(&self, source: &str) -> Vec<Diagnostic> {
        let lost =
            if self.has_errors() { Lost::new(&self.module, source) } else { Lost::default() };
        let mut found = Checker { lost, ..Checker::new(&self.module) }.run(&self.module.resolve());
        Diagnostic::locate(&mut found, source);
        found.splice(..0, self.diagnostics.iter().cloned());
        Diagnostic::sort(&mut found);
        found
    }
}

struct Checker<'m> {
    vendors: &'static [&'static VendorTarget],
    version: Option<Version>,
    /// That of the latest `.target`, which may stand in a body. `None` if this release does not know it.
    target: Option<Target>,
    independent_textures: bool,
    metadata_labels: FxHashSet<&'m str>,
    lost: Lost<'m>,
    /// If present, needs are noted here and not judged.
    uses: Option<RefCell<Uses>>,
    /// How many more misspelled names get a search for what was meant, which takes a pass over the names.
    suggestions: Cell<u32>,
    found: Vec<Diagnostic>,
}

impl<'m> Checker<'m> {
    fn new<I: InstructionSet>(module: &'m Module<I>) -> Self {
        let mut options = module.targets().flat_map(|directive| &directive.names);
        Self {
            vendors: &I::__set().index().targets,
            version: module.version(),
            target: None,
            independent_textures: options.any(|name| name == "texmode_independent"),
            metadata_labels: header::metadata_labels(module),
            lost: Lost::default(),
            uses: None,
            suggestions: Cell::new(64),
            found: Vec::new(),
        }
    }

    fn run<I: InstructionSet>(&mut self, resolution: &Resolution<'_, I>) -> Vec<Diagnostic> {
        let mut forms = FormCache::default();
        for (item, names) in resolution.items() {
            let verdict = match item {
                Item::Variables(declaration) => self.variables(declaration, names, true),
                Item::Function(function) => {
                    let verdict = self.signature(function);
                    self.report(verdict);
                    self.body(function, resolution, &mut forms);
                    Ok(())
                }
                Item::Alias(alias) => self.alias(alias, names),
                _ => self.directive(item),
            };
            self.report(verdict);
        }
        self.whole_module(resolution);
        self.redeclarations(resolution);
        Diagnostic::sort(&mut self.found);
        std::mem::take(&mut self.found)
    }

    fn body<I: InstructionSet>(
        &mut self,
        function: &Function<I>,
        resolution: &Resolution<'_, I>,
        forms: &mut FormCache<instruction::Plan>,
    ) {
        for (statement, names) in resolution.statements(function) {
            let verdict = match statement {
                Statement::Instruction(guarded) => self.instruction(guarded, names, forms),
                Statement::Target(directive) => {
                    *forms = FormCache::default();
                    self.target_directive(directive)
                }
                _ => self.statement(statement, names),
            };
            self.report(verdict);
        }
    }

    fn statement<I>(&self, statement: &Statement<I>, names: Names<'_>) -> Result<()> {
        match statement {
            Statement::Variables(declaration) => self.variables(declaration, names, false),
            Statement::BranchTargets(list) => self.target_list(list, names, true),
            Statement::CallTargets(list) => self.target_list(list, names, false),
            Statement::CallPrototype(prototype) => self.call_prototype(prototype),
            Statement::Prototype(function) => self.signature(function),
            Statement::Alias(alias) => self.alias(alias, names),
            Statement::Pragma(pragma) => self.pragma(&pragma.strings, pragma.span),
            Statement::Loc(loc) if loc.inlined.is_some() => {
                self.require(need::since(7, 2, 10), "inlined_at", loc.span)
            }
            Statement::LocIntermediate(loc) => {
                self.require(need::since(9, 4, 10), ".loc_intermediate", loc.span)
            }
            _ => Ok(()),
        }
    }

    fn report(&mut self, verdict: Result<()>) {
        if let Err(fault) = verdict
            && !self.lost.explains(&fault)
        {
            self.found.push(fault);
        }
    }

    fn platform(&self) -> Platform<'_> {
        Platform { version: self.version, target: self.target.as_ref() }
    }

    /// Whether the module may use things that this release has never heard of.
    fn is_from_the_future(&self) -> bool {
        self.version > Some(Version::LATEST)
    }

    /// No release of ptxas has 32-bit addressing for these targets.
    fn lacks_short_addresses(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.number() >= 90)
    }

    fn require(&self, need: Need, feature: &str, span: Span) -> Result<()> {
        self.require_with(need, span, || feature.to_owned())
    }

    fn require_with(&self, need: Need, span: Span, feature: impl FnOnce() -> String) -> Result<()> {
        match &self.uses {
            Some(uses) => uses.borrow_mut().note(need, span, feature),
            None if self.platform().meets(need) => {}
            None => return Err(self.platform().refusal(need, &feature(), span)),
        }
        Ok(())
    }
}
