//! What a vendor's targets and special registers become in another set.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::isa::Target;
use crate::query::InstructionSet;
use crate::text::Spanned;
use crate::tree::{Module, Name, Operand, TargetDirective};
use crate::visit::{Node, VisitMut, respan};

/// What [`Module::lower_with`] puts in the place of a vendor's targets and special registers.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    targets: FxHashMap<String, Target>,
    registers: FxHashMap<String, Operand>,
}

impl Mapping {
    /// The same with `.target from` turned into `to`.
    #[must_use]
    pub fn target(mut self, from: &str, to: Target) -> Self {
        self.targets.insert(from.to_owned(), to);
        self
    }

    /// The same with a special register, or a component such as `%acme_id.x`, turned into this operand. Only a
    /// name can stand within an address or before a component.
    #[must_use]
    pub fn register(mut self, from: &str, to: impl Into<Operand>) -> Self {
        self.registers.insert(from.to_owned(), to.into());
        self
    }

    /// Carries it out in a module that comes from the set `I`.
    pub(super) fn apply<I: InstructionSet, J: InstructionSet>(
        &self,
        module: &mut Module<J>,
    ) -> Result<(), Diagnostic> {
        let (old, mut lost, mut hidden) = (I::__set().index(), Vec::new(), None);
        if !old.registers.is_empty() {
            module.resolve().for_each_occurrence(|found| {
                let is_lost = found.symbol.is_none()
                    && old.registers.iter().any(|own| own.is_named(found.name));
                lost.push(is_lost);
                let mapped = self
                    .registers
                    .iter()
                    .filter(|(from, _)| is_lost && from.split('.').next() == Some(found.name));
                let is_local = |name: &&Name| {
                    found.names.lookup(name).is_some_and(|symbol| !symbol.is_module_scope())
                };
                if let Some(name) = mapped.flat_map(|(_, to)| to.names()).find(is_local) {
                    let message = format!(
                        "{} would become {name}, which this function declares for something else",
                        found.name
                    );
                    hidden.get_or_insert(Diagnostic::error(
                        Code::BadLowering,
                        found.name.span(),
                        message,
                    ));
                }
            });
        }
        hidden.map_or(Ok(()), Err)?;
        let is_lost_target = |name: &str| {
            old.targets.iter().any(|own| own.name == name) && Target::of::<J>(name).is_err()
        };
        let mut pass = Pass {
            mapping: self,
            is_lost_target: &is_lost_target,
            lost: &lost,
            fault: None,
            set: PhantomData,
        };
        pass.visit_module(module);
        pass.fault.map_or(Ok(()), Err)
    }
}

struct Pass<'a, J> {
    mapping: &'a Mapping,
    is_lost_target: &'a dyn Fn(&str) -> bool,
    /// For each name that is still to come, whether it is a special register that the new set lacks.
    lost: &'a [bool],
    fault: Option<Diagnostic>,
    set: PhantomData<J>,
}

impl<J> Pass<'_, J> {
    fn left(&mut self, kind: &str, name: &Name, method: &str) {
        let message = format!("the new set has no {kind} {}", clipped(name));
        let help = format!("replace it: call `lower_with`, and give it `Mapping::{method}`");
        self.fault.get_or_insert(
            Diagnostic::error(Code::BadLowering, name.span(), message).with_help(help),
        );
    }
}

impl<J: InstructionSet> VisitMut for Pass<'_, J> {
    type Set = J;

    fn visit_target_directive(&mut self, directive: &mut TargetDirective) {
        for name in &mut directive.names {
            match self.mapping.targets.get(name.as_str()) {
                Some(new) => *name = Name::lexed(new.name(), name.span()),
                None if (self.is_lost_target)(name) => self.left("target", name, "target"),
                None => {}
            }
        }
    }

    fn visit_operand(&mut self, operand: &mut Operand) {
        let is_lost = self.lost.first() == Some(&true)
            && matches!(operand, Operand::Name(_) | Operand::Component(_));
        let Some(new) = is_lost.then(|| self.mapping.registers.get(&operand.to_string())).flatten()
        else {
            return operand.visit_children_mut(self);
        };
        let span = operand.span();
        (*operand, self.lost) = (new.clone(), &self.lost[1..]);
        respan::<J>(operand, span);
    }

    fn visit_name(&mut self, name: &mut Name) {
        if self.lost.split_off_first() == Some(&true) {
            match self.mapping.registers.get(name.as_str()).and_then(Operand::as_name) {
                Some(new) => *name = Name::lexed(new, name.span()),
                None => self.left("special register", name, "register"),
            }
        }
    }

    fn refused(&mut self, error: Diagnostic) {
        self.fault.get_or_insert(error);
    }

    fn visits_numbers(&self) -> bool {
        false
    }
}
