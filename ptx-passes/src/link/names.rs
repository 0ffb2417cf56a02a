//! Renaming the private names that would clash.

use ptx_core::{Diagnostic, InstructionSet, Module, Name, Severity, Span, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::LinkError;
use super::symbols::Winner;
use crate::debug;

/// Gives a new name to whatever would meet another module's name. Shared names, and the first of the others, stay.
pub(super) fn set_apart<I: InstructionSet>(
    modules: &mut [Module<I>],
    shared: &FxHashMap<Name, Winner>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), LinkError> {
    // The names that reach across functions, each with the module that keeps it, and whether debug sections see it.
    let mut owners: FxHashMap<String, (Option<usize>, bool)> =
        shared.keys().map(|name| (name.to_string(), (None, false))).collect();
    let mut all = FxHashSet::default();
    for (input, module) in modules.iter().enumerate() {
        for name in debug::names(module) {
            owners.entry(name.to_owned()).or_insert((Some(input), true)).1 = true;
        }
        for (symbol, name) in
            module.resolve().symbols().filter_map(|symbol| Some((symbol, symbol.declaration()?)))
        {
            if symbol.is_module_scope() {
                owners.entry(name.to_string()).or_insert((Some(input), false));
            }
            all.insert(name.clone());
        }
    }

    for (input, module) in modules.iter_mut().enumerate() {
        let (resolution, described) = (module.resolve(), debug::names(module));
        let clashes = |symbol: Symbol<'_>| {
            let Some((name, (owner, in_debug))) =
                symbol.declaration().and_then(|name| Some((name, owners.get(name.as_str())?)))
            else {
                return false;
            };
            // A label that is still to come does not hide a function or a variable, and debug sections know no scopes.
            let is_exposed = symbol.is_module_scope() || symbol.kind() == SymbolKind::Label;
            let is_described =
                (*in_debug || described.contains(name.as_str())) && !symbol.is_register();
            symbol.linkage().is_none() && *owner != Some(input) && (is_exposed || is_described)
        };
        let mut new_names = FxHashMap::default();
        for (symbol, name) in resolution
            .symbols()
            .filter(|symbol| clashes(*symbol))
            .filter_map(|symbol| Some((symbol, symbol.declaration()?)))
        {
            let mut new =
                format!("{name}${input}{}", if symbol.range().is_some() { "_" } else { "" });
            while all.contains(new.as_str()) {
                new.push('_');
            }
            if symbol.kind() == SymbolKind::Kernel {
                let message = format!(
                    "two modules have a private kernel {name}, so the later one is now {new}"
                );
                warnings.push(
                    Diagnostic::new(Span::default(), message)
                        .with_code("link")
                        .with_severity(Severity::Warning),
                );
            }
            new_names.insert(symbol, new);
        }
        if !new_names.is_empty() {
            let renamed = resolution.rename(|symbol| {
                let new = new_names.get(&symbol.range().unwrap_or(symbol))?;
                Some(symbol.member().map_or_else(|| new.clone(), |member| format!("{new}{member}")))
            });
            *module = renamed.map_err(|error| LinkError::within(input, error))?;
        }
    }
    Ok(())
}
