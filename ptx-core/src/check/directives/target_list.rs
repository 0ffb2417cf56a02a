//! The lists of labels and functions that an indirect branch or call may reach.

use crate::check::checker::Checker;
use crate::check::names::describe;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::resolve::{Names, Symbol, SymbolKind};
use crate::text::{Span, Spanned};
use crate::tree::TargetList;

impl Checker<'_> {
    pub(crate) fn branch_targets(&mut self, list: &TargetList, names: Names<'_>) -> Result<()> {
        self.directive(".branchtargets", list.label.span())?;
        for target in &list.targets {
            let label = |checker: &Self, name: &str| checker.listed(name, target.span, names, true);
            let member = |number: u32| format!("{}{number}", target.name.as_str());
            match target.count {
                None => _ = label(self, &target.name)?,
                Some(0) => {}
                // Many lists may share one run of labels, and a huge range ends at its first name that is missing.
                Some(count) => {
                    let first = label(self, &member(0))?.id();
                    for number in self.module.label_runs.get(&first).copied().unwrap_or(1)..count {
                        label(self, &member(number))?;
                        self.module.label_runs.insert(first, number + 1);
                    }
                }
            }
        }
        Ok(())
    }

    pub(crate) fn call_targets(&self, list: &TargetList, names: Names<'_>) -> Result<()> {
        self.directive(".calltargets", list.label.span())?;
        list.targets
            .iter()
            .try_for_each(|target| self.listed(&target.name, target.span, names, false).map(drop))
    }

    fn listed<'r>(
        &self,
        name: &str,
        span: Span,
        names: Names<'r>,
        is_label: bool,
    ) -> Result<Symbol<'r>> {
        let symbol = names.lookup(name).ok_or_else(|| self.undeclared(name, span, names))?;
        let rule = match (symbol.kind(), is_label) {
            (SymbolKind::Label, true) | (SymbolKind::Function | SymbolKind::Kernel, false) => {
                return Ok(symbol);
            }
            (_, true) => ".branchtargets lists labels",
            (_, false) => ".calltargets lists functions",
        };
        Err(Diagnostic::error(Code::BadDeclaration, span, format!("{rule}; {}", describe(symbol))))
    }
}
