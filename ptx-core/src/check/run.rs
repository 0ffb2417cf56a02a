//! The entry points, and the walk that takes each item and statement to its rules.

use super::advice::keep_what_works;
use super::checker::Checker;
use super::directives::header::version;
use super::directives::pragma::Reach;
use super::follow_on_errors::UnparsedNames;
use super::instructions::verdict::Plan;
use crate::declaration::Node;
use crate::declaration::directives::table::Standing;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::target::Target;
use crate::matcher::FormCache;
use crate::parse::{Recovered, parse_recovering_as};
use crate::query::InstructionSet;
use crate::resolve::{Names, Resolution, Signature, Tables};
use crate::text::{Span, Spanned};
use crate::tree::{Guarded, Item, Module, Statement};

/// Gives [`Checker::faultless`].
type Faultless<I> = fn(&Resolution<'_, I>, Option<&Target>) -> Vec<bool>;

impl<I: InstructionSet> Module<I> {
    /// Checks names, operand types, declarations, ISA version and target, as `ptxas -c` does. The module is
    /// valid if no diagnostic [is an error](Diagnostic::is_error).
    ///
    /// A faulty statement gets one error. The diagnostics are in source order, and
    /// [`Diagnostic::locate`] gives them lines and columns.
    ///
    /// ```
    /// let text = ".version 8.0 .target sm_80 .entry k() { griddepcontrol.wait; }";
    /// let faults = ptx_instructions::parse(text)?.check();
    /// assert!(faults[0].message().ends_with("needs sm_90 or later; this module targets sm_80"));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    pub fn check(&self) -> Vec<Diagnostic> {
        let resolution = self.resolve();
        Checker::of(self).run(&resolution)
    }
}

impl<I: InstructionSet> Recovered<I> {
    /// Every fault of the text that this was parsed from: the parser's, and those that [`Module::check`]
    /// finds in what did parse, without any that only follow from a syntax error. They are in source order,
    /// and have their lines and columns. A [fix](Diagnostic::fix) among them makes its statement pass.
    pub fn check(&self, source: &str) -> Vec<Diagnostic> {
        self.checked(source, None, parse_recovering_as, |_, _| Vec::new())
    }

    /// The same when the module is compiled for this architecture, as by `ptxas -arch`.
    pub fn check_for(&self, source: &str, arch: &Target) -> Vec<Diagnostic> {
        self.checked(source, Some(arch), parse_recovering_as, |_, _| Vec::new())
    }

    pub(super) fn checked(
        &self,
        source: &str,
        arch: Option<&Target>,
        parse: fn(&str) -> Self,
        faultless: Faultless<I>,
    ) -> Vec<Diagnostic> {
        let mut found = self.faults(source, arch, faultless);
        keep_what_works(&mut found, source, &|fixed| parse(fixed).faults(fixed, arch, faultless));
        found
    }

    fn faults(
        &self,
        source: &str,
        arch: Option<&Target>,
        faultless: Faultless<I>,
    ) -> Vec<Diagnostic> {
        let resolution = self.module.resolve();
        let faultless = faultless(&resolution, arch);
        let mut checker = Checker { arch: arch.cloned(), faultless, ..Checker::of(&self.module) };
        if self.has_errors() {
            checker.lost = UnparsedNames::new(&self.module, source);
        }
        let mut found = checker.run(&resolution);
        Diagnostic::locate(&mut found, source);
        found.splice(..0, self.diagnostics.iter().cloned());
        Diagnostic::sort(&mut found);
        found
    }
}

// Only this walk is generic over the set, so only it is compiled in a user's crate.
impl<'m> Checker<'m> {
    pub(crate) fn of<I: InstructionSet>(module: &'m Module<I>) -> Self {
        let mut checker = Self::new(I::__set().index(), module.version());
        module.targets().for_each(|directive| checker.note_options(directive));
        for item in &module.items {
            if let Item::Metadata(section) = item {
                checker.note_labels(section);
            }
        }
        checker
    }

    pub(crate) fn run<I: InstructionSet>(
        &mut self,
        resolution: &'m Resolution<'m, I>,
    ) -> Vec<Diagnostic> {
        let mut forms = FormCache::default();
        for (number, (item, names)) in resolution.items().enumerate() {
            let verdict = self.item(item, names);
            self.report(verdict);
            let Item::Function(function) = item else { continue };
            let is_faultless = self.faultless.get(number) == Some(&true);
            for (statement, names) in resolution.statements(function) {
                if is_faultless && matches!(statement, Statement::Instruction(_)) {
                    continue;
                }
                let verdict = self.statement(statement, names, &mut forms);
                self.report(verdict);
            }
        }
        let module = resolution.module;
        let lacks_header = module.version().is_none() || module.target().is_none();
        self.finish(lacks_header.then(|| module.items.first().span()), &resolution.tables)
    }

    pub(super) fn item<I>(&mut self, item: &'m Item<I>, names: Names<'m>) -> Result<()> {
        match item {
            Item::Version(directive) => version(directive),
            Item::Target(directive) => {
                if self.body.get_mut().function.is_some() {
                    self.faultless.clear();
                }
                self.target_directive(directive);
                Ok(())
            }
            Item::AddressSize(size) => self.address_size(size),
            Item::Variables(declaration) => self.variables(declaration, names, true),
            Item::Function(function) => self.enter(Signature::of(function), names),
            Item::Alias(alias) => self.alias(alias, names),
            Item::Pragma(pragma) => self.pragma(&pragma.strings, pragma.span, Reach::Module),
            Item::File(file) => self.file(file),
            Item::Section(section) => self.section(section),
            Item::Dwarf(dwarf) => self.dwarf(dwarf),
            Item::IntermediateSource(source) => {
                self.directive(".nv_intermediate_source_section", source.span)
            }
            Item::Metadata(section) => self.metadata(section),
            Item::Vendor(directive) => self.vendor_directive(directive, Standing::Module, names),
            Item::LineMarker(_) => Ok(()),
        }
    }

    pub(super) fn statement<I: InstructionSet>(
        &mut self,
        statement: &'m Statement<I>,
        names: Names<'m>,
        forms: &mut FormCache<Plan>,
    ) -> Result<()> {
        match statement {
            Statement::Instruction(Guarded { guard, instruction, .. }) => {
                match (self.holes, instruction.__node()) {
                    (Some(holes), node @ Node::Unknown(draft)) => {
                        self.note_results(node, names);
                        self.draft(holes, guard.as_deref(), draft, names)
                    }
                    (_, node) => self.instruction(guard.as_deref(), node, names, forms),
                }
            }
            Statement::Target(directive) => {
                forms.clear();
                self.faultless.clear();
                self.target_directive(directive);
                Ok(())
            }
            Statement::Variables(declaration) => self.variables(declaration, names, false),
            Statement::BranchTargets(list) => self.branch_targets(list, names),
            Statement::CallTargets(list) => self.call_targets(list, names),
            Statement::CallPrototype(prototype) => self.call_prototype(prototype),
            Statement::Prototype(function) => self.signature(Signature::of(function)),
            Statement::Alias(alias) => self.alias(alias, names),
            Statement::Pragma(pragma) => self.pragma(&pragma.strings, pragma.span, Reach::Body),
            Statement::Loc(loc) => self.loc(loc),
            Statement::LocIntermediate(loc) => self.directive(".loc_intermediate", loc.span),
            Statement::Vendor(directive) => self.vendor_directive(directive, Standing::Body, names),
            Statement::Label(_) | Statement::Block(_) | Statement::LineMarker(_) => Ok(()),
        }
    }

    /// The rules that need the whole module. `headless` is its start, if it lacks a part of the header.
    fn finish(&mut self, headless: Option<Span>, tables: &Tables<'_>) -> Vec<Diagnostic> {
        if !self.is_incomplete() {
            if let Some(start) = headless {
                let message = "a module starts with .version and .target";
                self.report(Err(Diagnostic::error(Code::Header, start, message)));
            }
            self.awaited_sections();
        }
        self.redeclarations(tables);
        Diagnostic::sort(&mut self.found);
        std::mem::take(&mut self.found)
    }
}
