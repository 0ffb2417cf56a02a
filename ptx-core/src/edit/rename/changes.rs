//! Carrying out a renaming: first a list of the changes, then a copy of the module that has them.

use std::marker::PhantomData;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic, clipped};
use crate::edit::fresh_names::stem;
use crate::query::InstructionSet;
use crate::resolve::{Occurrence, Resolution, Symbol, SymbolKind, Usage};
use crate::text::{Span, Spanned};
use crate::tree::{ListedTarget, Module, Name, TargetList, Variable, VariableDeclaration};
use crate::visit::VisitMut;

#[derive(Default)]
pub(crate) struct Renaming<'r> {
    /// The new names. That of a whole range is its prefix.
    pub(crate) names: FxHashMap<Symbol<'r>, Name>,
    /// For a range, the members that get declarations of their own.
    pub(crate) extracted: FxHashMap<Symbol<'r>, Vec<Symbol<'r>>>,
    /// The old and the new names without their last digits. A list such as `L<900>` is only looked into if it
    /// has one of these, since many lists may share one long run of labels.
    pub(crate) stems: FxHashSet<String>,
}

pub(crate) struct Respelled<I> {
    pub(crate) module: Module<I>,
    /// The same changes as replacements in the source.
    pub(crate) edits: Vec<(Span, String)>,
}

pub(crate) struct Mention<'r> {
    /// The new spelling, with the old span.
    pub(crate) name: Name,
    /// What the old spelling stood for.
    pub(crate) symbol: Option<Symbol<'r>>,
}

/// What a plan does to a module. A name is known by its number in the order of the visitors.
#[derive(Default)]
pub(crate) struct Changes<'r> {
    /// Each name of the new module, in an order that depends only on the shape of that module.
    pub(crate) mentions: Vec<Mention<'r>>,
    spellings: FxHashMap<usize, Name>,
    /// For the prefix of a range, the members that are written out.
    members: FxHashMap<usize, Vec<Name>>,
}

impl<'r> Changes<'r> {
    pub(crate) fn new<I: InstructionSet>(
        resolution: &'r Resolution<'_, I>,
        plan: &Renaming<'r>,
    ) -> Result<Self, Diagnostic> {
        let (mut changes, mut number, mut outcome) = (Self::default(), 0, Ok(()));
        resolution.for_each_occurrence(|found| {
            match found.count.filter(|_| found.usage == Usage::Listed) {
                Some(count) if outcome.is_ok() => {
                    outcome = changes.labels(number, found, count, plan)
                }
                Some(_) => {}
                None => changes.name(number, found, plan),
            }
            number += 1;
        });
        outcome.map(|()| changes)
    }

    /// The name as the plan spells it.
    fn mention(&mut self, name: &Name, symbol: Option<Symbol<'r>>, plan: &Renaming<'r>) -> Name {
        let new = symbol.and_then(|symbol| plan.names.get(&symbol));
        let name = new.map_or_else(|| name.clone(), |new| Name::lexed(new, name.span()));
        self.mentions.push(Mention { name: name.clone(), symbol });
        name
    }

    fn name(&mut self, number: usize, found: Occurrence<'_, 'r>, plan: &Renaming<'r>) {
        let new = self.mention(found.name, found.symbol, plan);
        if new != *found.name {
            self.spellings.insert(number, new);
        }
        if let Some(members) = found.symbol.and_then(|range| plan.extracted.get(&range)) {
            let names = members.iter().map(|member| self.mention(found.name, Some(*member), plan));
            let names = names.collect();
            self.members.insert(number, names);
        }
    }

    /// A range such as `L<3>` is written out if one of its labels changes.
    fn labels(
        &mut self,
        number: usize,
        Occurrence { name: prefix, names, .. }: Occurrence<'_, 'r>,
        count: u32,
        plan: &Renaming<'r>,
    ) -> Result<(), Diagnostic> {
        if !plan.stems.contains(stem(prefix)) {
            return Ok(());
        }
        let (mut members, mut is_changed) = (Vec::new(), false);
        for member in 0..count {
            let old = Name::lexed(&format!("{prefix}{member}"), prefix.span());
            // Stopping here bounds the work by the size of the module, whatever the count is.
            let is_target = |symbol: &Symbol<'_>| {
                matches!(symbol.kind(), SymbolKind::Label | SymbolKind::Function)
            };
            let Some(symbol) = names.lookup(&old).filter(is_target) else { break };
            let new = self.mention(&old, Some(symbol), plan);
            is_changed |= new != old;
            members.push(new);
        }
        if is_changed && members.len() != count as usize {
            let message =
                format!("`{}{}` of this range is not a label", clipped(prefix), members.len());
            return Err(Diagnostic::error(Code::BadRename, prefix.span(), message));
        }
        if is_changed {
            self.members.insert(number, members);
        }
        Ok(())
    }

    /// A copy of the module with the changes.
    pub(crate) fn apply<I: InstructionSet>(
        &self,
        module: &Module<I>,
    ) -> Result<Respelled<I>, Diagnostic> {
        let mut module = module.clone();
        let mut pass =
            Apply { changes: self, next: 0, edits: Vec::new(), refusal: None, set: PhantomData };
        pass.visit_module(&mut module);
        pass.refusal.map_or(Ok(Respelled { module, edits: pass.edits }), Err)
    }
}

struct Apply<'c, 'r, I> {
    changes: &'c Changes<'r>,
    /// The number of the next name.
    next: usize,
    edits: Vec<(Span, String)>,
    refusal: Option<Diagnostic>,
    set: PhantomData<I>,
}

impl<I: InstructionSet> VisitMut for Apply<'_, '_, I> {
    type Set = I;

    fn visit_name(&mut self, name: &mut Name) {
        if let Some(new) = self.changes.spellings.get(&self.next) {
            self.edits.push((name.span(), new.to_string()));
            *name = new.clone();
        }
        self.next += 1;
    }

    fn visit_variable_declaration(&mut self, declaration: &mut VariableDeclaration) {
        for mut variable in std::mem::take(&mut declaration.variables) {
            let (members, end) = (self.changes.members.get(&self.next), variable.span.range().end);
            self.visit_variable(&mut variable);
            declaration.variables.push(variable);
            if let Some(members) = members {
                let closing = Span::new(end.saturating_sub(1)..end);
                self.edits.push((closing, format!(">, {}", members.join(", "))));
                let own =
                    members.iter().map(|name| Variable::from(Name::lexed(name, Span::default())));
                declaration.variables.extend(own);
            }
        }
    }

    fn visit_target_list(&mut self, list: &mut TargetList) {
        self.visit_name(&mut list.label);
        for mut target in std::mem::take(&mut list.targets) {
            let (members, span) = (self.changes.members.get(&self.next), target.span);
            self.visit_listed_target(&mut target);
            let Some(members) = members else {
                list.targets.push(target);
                continue;
            };
            self.edits.push((span, members.join(", ")));
            let listed = |name: &Name| ListedTarget { name: name.clone(), count: None, span };
            list.targets.extend(members.iter().map(listed));
        }
    }

    fn refused(&mut self, error: Diagnostic) {
        self.refusal.get_or_insert(error);
    }

    fn visits_numbers(&self) -> bool {
        false
    }
}
