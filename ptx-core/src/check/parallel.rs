//! Checking one module on all cores.
//!
//! The threads only find out which functions have faultless instructions, which is most of the work. The usual walk
//! then checks all the rest, so the diagnostics are the same on any number of cores.

use std::sync::atomic::{AtomicBool, Ordering};

use super::checker::Checker;
use crate::diagnostic::Diagnostic;
use crate::isa::target::Target;
use crate::matcher::FormCache;
use crate::parse::{Recovered, parse_in_parallel_as};
use crate::query::InstructionSet;
use crate::resolve::Resolution;
use crate::threads::on_all_cores;
use crate::tree::{Item, Statement};

impl<I: InstructionSet + Send + Sync> Recovered<I> {
    /// What [`check`](Self::check) gives, or [`check_for`](Self::check_for) with an `arch`, with the functions shared
    /// among all cores.
    ///
    /// ```
    /// use ptx_instructions::{Instruction, parse_in_parallel_as};
    ///
    /// let text = ".version 8.0 .target sm_80 .entry k() { bra nowhere; }";
    /// let found = parse_in_parallel_as::<Instruction>(text).check_in_parallel(text, None);
    /// assert_eq!(found[0].message(), "undeclared name nowhere");
    /// ```
    pub fn check_in_parallel(&self, source: &str, arch: Option<&Target>) -> Vec<Diagnostic> {
        self.checked(source, arch, parse_in_parallel_as, faultless)
    }
}

/// For each item, whether it is a function whose instructions need no further check.
fn faultless<I: InstructionSet + Sync>(
    resolution: &Resolution<'_, I>,
    arch: Option<&Target>,
) -> Vec<bool> {
    let items: Vec<_> = resolution.items().collect();
    let header = items.iter().take_while(|(item, _)| !matches!(item, Item::Function(_)));
    let targets: Vec<_> = header.filter(|(item, _)| matches!(item, Item::Target(_))).collect();
    let passed: Vec<_> = items.iter().map(|_| AtomicBool::new(false)).collect();
    on_all_cores(items.len(), &|numbers| {
        let mut checker = Checker { arch: arch.cloned(), ..Checker::of(resolution.module) };
        let mut forms = FormCache::default();
        targets.iter().for_each(|(item, names)| _ = checker.item(item, *names));
        for number in numbers {
            let (item @ Item::Function(function), names) = items[number] else { continue };
            _ = checker.item(item, names);
            let all_pass =
                resolution.statements(function).all(|(statement, names)| match statement {
                    Statement::Instruction(_) => {
                        checker.statement(statement, names, &mut forms).is_ok()
                    }
                    Statement::Target(_) => false,
                    _ => true,
                });
            // The verdict on a call through a table depends on the first such call in the module.
            let has_tables = checker.module.forget_callees();
            passed[number].store(all_pass && !has_tables, Ordering::Relaxed);
        }
    });
    passed.into_iter().map(AtomicBool::into_inner).collect()
}
