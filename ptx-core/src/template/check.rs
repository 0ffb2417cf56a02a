//! The entry points for the text of a template.

use std::cell::RefCell;

use super::holes::Holes;
use crate::InstructionSet;
use crate::check::checker::Checker;
use crate::check::requirements::Requirements;
use crate::diagnostic::Diagnostic;
use crate::tree::{Item, Module};

impl<'t> Holes<'t> {
    pub(crate) fn check<I: InstructionSet>(&'t self, module: &'t Module<I>) -> Vec<Diagnostic> {
        let resolution = module.resolve();
        self.checker(module).run(&resolution)
    }

    pub(crate) fn requirements<I: InstructionSet>(&'t self, module: &'t Module<I>) -> Requirements {
        let resolution = module.resolve();
        Checker { uses: Some(RefCell::default()), ..self.checker(module) }.requirements(&resolution)
    }

    fn checker<I: InstructionSet>(&'t self, module: &'t Module<I>) -> Checker<'t> {
        let written = module.items.iter().find_map(|item| match item {
            Item::Version(directive) if self.within(directive.span).is_empty() => {
                Some(directive.version)
            }
            _ => None,
        });
        let (version, target) = (written.or(self.setting.version), self.setting.target.clone());
        Checker { holes: Some(self), version, arch: target.clone(), target, ..Checker::of(module) }
    }
}
