//! Removing declarations, and what a pass gives back.

use ptx_core::{Diagnostic, Item, Module, Name, Names, Symbol, Variable};

use crate::references::named_by;

/// A module that a pass has made, with what the pass had to give up.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rewritten<I> {
    /// The new module. Its nodes keep the spans that they had in their inputs.
    pub module: Module<I>,
    /// The warnings. They are about a module as a whole, and have no spans.
    pub warnings: Vec<Diagnostic>,
}

/// What a declared variable stands for: for `%r<4>`, the whole range.
pub(crate) fn declared<'r>(variable: &Variable, names: Names<'r>) -> Option<Symbol<'r>> {
    match variable.count {
        None => names.lookup(&variable.name),
        Some(_) => names.lookup(&format!("{}0", variable.name))?.range(),
    }
}

/// For each function, variable, alias and vendor's directive of module scope: whether `keeps` takes all it names.
pub(crate) fn choose<'r, I>(
    module: &Module<I>,
    globals: Names<'r>,
    keeps: &dyn Fn(Symbol<'r>) -> bool,
) -> Vec<bool> {
    let named = |name: &Name| globals.lookup(name).is_none_or(keeps);
    let mut chosen = Vec::new();
    for item in &module.items {
        match item {
            Item::Function(function) => chosen.push(named(&function.name)),
            Item::Alias(alias) => chosen.push(named(&alias.alias)),
            Item::Vendor(directive) => chosen.push(named_by(directive).all(named)),
            Item::Variables(declaration) => chosen.extend(
                declaration
                    .variables
                    .iter()
                    .map(|variable| declared(variable, globals).is_some_and(keeps)),
            ),
            _ => {}
        }
    }
    chosen
}

/// Keeps what [`choose`] chose.
pub(crate) fn retain<I>(module: &mut Module<I>, chosen: Vec<bool>) {
    let mut chosen = chosen.into_iter();
    let mut next = || chosen.next().expect("the module is the one that was chosen from");
    module.items.retain_mut(|item| match item {
        Item::Function(_) | Item::Alias(_) | Item::Vendor(_) => next(),
        Item::Variables(declaration) => {
            declaration.variables.retain(|_| next());
            !declaration.variables.is_empty()
        }
        _ => true,
    });
}
