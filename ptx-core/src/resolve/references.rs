//! The one graph of what refers to what.

use rustc_hash::{FxHashMap, FxHashSet};

use super::occurrences::Usage;
use super::resolution::Resolution;
use super::symbol::{Symbol, SymbolKind};
use crate::InstructionSet;

/// One symbol naming another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reference<'r> {
    /// The function, variable, list or alias that names it. A vendor's directive at module scope has none.
    pub user: Option<Symbol<'r>>,
    /// What is named.
    pub used: Symbol<'r>,
    /// What for. It is [`Usage::Declared`] for what a body declares.
    pub usage: Usage,
}

/// Which functions, variables and lists of functions name which others. [`Resolution::references`] makes it.
///
/// Labels, parameters, the registers of a body and debug information are left out.
///
/// ```
/// let text = ".version 8.0 .target sm_80 .func g() { ret; } .func f() { call g; } .entry k() { call f; }";
/// let module = ptx_instructions::parse(text)?;
/// let resolution = module.resolve();
/// let [f, g] = ["f", "g"].map(|name| resolution.module_scope().lookup(name).unwrap());
/// assert_eq!(resolution.references().reach([f], |_| true), [f, g]);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct References<'r> {
    all: Vec<Reference<'r>>,
    by_user: FxHashMap<Symbol<'r>, Vec<usize>>,
}

impl<I: InstructionSet> Resolution<'_, I> {
    /// The graph of what refers to what.
    pub fn references(&self) -> References<'_> {
        let (mut graph, mut seen) = (References::default(), FxHashSet::default());
        self.for_each_occurrence(|found| {
            let Some(used) = found.symbol.filter(|symbol| is_in_graph(*symbol)) else { return };
            let reference = Reference { user: found.user, used, usage: found.usage };
            let counts = match found.usage {
                Usage::Described => false,
                Usage::Declared => found.user.is_some(),
                _ => true,
            };
            if counts && seen.insert(reference) {
                if let Some(user) = found.user {
                    graph.by_user.entry(user).or_default().push(graph.all.len());
                }
                graph.all.push(reference);
            }
        });
        graph
    }
}

impl<'r> References<'r> {
    /// Each distinct reference, in source order.
    pub fn iter(&self) -> impl Iterator<Item = Reference<'r>> {
        self.all.iter().copied()
    }

    /// Those that one function, variable, list or alias makes.
    pub fn made_by(&self, user: Symbol<'r>) -> impl Iterator<Item = Reference<'r>> {
        self.by_user.get(&user).into_iter().flatten().map(|index| self.all[*index])
    }

    /// The roots, and then all that they reach through the references that `follows` accepts, each once. A range
    /// stands for its members.
    pub fn reach(
        &self,
        roots: impl IntoIterator<Item = Symbol<'r>>,
        follows: impl Fn(Reference<'r>) -> bool,
    ) -> Vec<Symbol<'r>> {
        let whole = |symbol: Symbol<'r>| symbol.range().unwrap_or(symbol);
        let mut seen = FxHashSet::default();
        let mut reached: Vec<_> =
            roots.into_iter().map(whole).filter(|root| seen.insert(*root)).collect();
        let mut next = 0;
        while let Some(&user) = reached.get(next) {
            let used =
                self.made_by(user).filter(|each| follows(*each)).map(|each| whole(each.used));
            reached.extend(used.filter(|symbol| seen.insert(*symbol)));
            next += 1;
        }
        reached
    }
}

fn is_in_graph(symbol: Symbol<'_>) -> bool {
    use SymbolKind::*;
    match symbol.kind() {
        Register => symbol.is_module_scope(),
        Variable | Function | Kernel | CallTargets | CallPrototype => true,
        SpecialRegister | Parameter | Label | BranchTargets => false,
    }
}
