//! Removing debug information, and what nothing uses.

use ptx_core::{
    InstructionSet, Item, Linkage, Module, Reference, Resolution, Space, Statement, Symbol,
    SymbolKind, Usage,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::debug;
use crate::declarations::{HostVariables, changed_target, fates, like_space, retain};

/// Removes `.loc`, `.file`, the debug sections, embedded intermediate source and the option `debug`.
pub fn strip_debug<I>(module: &mut Module<I>) {
    debug::drop_option(module);
    module.items.retain(|item| {
        !matches!(
            item,
            Item::File(_) | Item::Section(_) | Item::Dwarf(_) | Item::IntermediateSource(_)
        )
    });
    module.replace_statements(|statement| {
        matches!(statement, Statement::Loc(_) | Statement::LocIntermediate(_)).then_some([])
    });
}

/// Removes the functions, variables and registers that no kernel reaches, and that neither another module nor the
/// host can name. So the `.global` and `.const` variables of module scope stay, with all that they point to.
///
/// A range such as `%r<9>` is cut after its last member in use. What debug sections name counts as used, so call
/// [`strip_debug`] first to be rid of that too.
pub fn strip_unused<I: InstructionSet>(module: &mut Module<I>) {
    strip_unused_with(module, HostVariables::Keep);
}

/// The same as [`strip_unused`], with a choice about the private variables that no code reaches.
pub fn strip_unused_with<I: InstructionSet>(module: &mut Module<I>, variables: HostVariables) {
    let resolution = module.resolve();
    let references = resolution.references();
    let described = debug::names(module);
    let is_root = |symbol: &Symbol<'_>| {
        let is_kernel =
            symbol.kind() == SymbolKind::Kernel && symbol.linkage() != Some(Linkage::Extern);
        is_kernel
            || is_exported(*symbol)
            || variables.keeps(*symbol)
            || symbol.declaration().is_some_and(|name| described.contains(name.as_str()))
    };
    // Debug sections name a function by the labels in it.
    let is_described = |statement: &Statement<I>| match statement {
        Statement::Label(label) => described.contains(&label.name),
        _ => false,
    };
    let pinned = module.functions().filter(|function| {
        function.walk().any(is_described) || changed_target(module, function).is_some()
    });
    let pinned = pinned.filter_map(|function| resolution.module_scope().lookup(&function.name));
    let directed = references.iter().filter(|each| each.user.is_none()).map(|each| each.used);
    // ptxas exports an alias if it exports the function that the alias stands for.
    let aliases =
        references.iter().filter(|each| each.usage == Usage::Listed && is_exported(each.used));
    let aliases =
        aliases.filter_map(|each| each.user).filter(|user| user.kind() == SymbolKind::Function);
    let roots = resolution.symbols().filter(is_root).chain(pinned).chain(directed).chain(aliases);
    // A list of functions stays as long as its body does.
    let follows =
        |each: Reference<'_>| each.usage != Usage::Declared || each.used.targets().is_some();
    let reached: FxHashSet<_> = references.reach(roots, follows).into_iter().collect();
    let registers = highest_in_use(&resolution);
    let item_fates = fates(module, resolution.module_scope(), &|symbol| reached.contains(&symbol));

    // For each declaration in a body: `None` to remove it, or the highest member of a range to keep.
    let (mut fates, has_dwarf) = (Vec::new(), module.items.iter().any(debug::is_dwarf));
    for (statement, names) in module.functions().flat_map(|each| resolution.statements(each)) {
        let fate = |symbol: Option<Symbol<'_>>| match symbol?.kind() {
            // DWARF names registers by numbers.
            SymbolKind::Register if has_dwarf => Some(u32::MAX),
            SymbolKind::Register => registers.get(&symbol?).copied(),
            SymbolKind::Parameter => Some(u32::MAX),
            // ptxas gives it room even if nothing uses it.
            _ if like_space(symbol?) == Some(Space::Shared) => Some(u32::MAX),
            _ => reached.contains(&symbol?).then_some(u32::MAX),
        };
        match statement {
            Statement::Variables(declaration) => {
                fates.extend(declaration.variables.iter().map(|each| fate(names.declared(each))))
            }
            Statement::Prototype(prototype) => {
                fates.push(fate(resolution.module_scope().lookup(&prototype.name)))
            }
            Statement::Alias(alias) => fates.push(fate(names.lookup(&alias.alias))),
            _ => {}
        }
    }
    drop(resolution);

    let mut fates = fates.into_iter();
    let mut next = || fates.next().expect("both walks meet the same declarations");
    module.replace_statements(|statement| match statement {
        Statement::Variables(declaration) => {
            let mut declaration = declaration.clone();
            declaration.variables.retain_mut(|variable| {
                let Some(highest) = next() else { return false };
                variable.count = variable.count.map(|count| count.min(highest.saturating_add(1)));
                true
            });
            Some((!declaration.variables.is_empty()).then_some(Statement::Variables(declaration)))
        }
        Statement::Prototype(_) | Statement::Alias(_) => next().is_none().then_some(None),
        _ => None,
    });
    retain(module, item_fates);
    debug::restore_call_sites(module);
}

fn is_exported(symbol: Symbol<'_>) -> bool {
    symbol.linkage().is_some_and(|linkage| linkage != Linkage::Extern)
}

/// For each range such as `%r<4>` and each other register in use, the highest number used.
fn highest_in_use<'r, I: InstructionSet>(
    resolution: &'r Resolution<'_, I>,
) -> FxHashMap<Symbol<'r>, u32> {
    let mut highest = FxHashMap::default();
    resolution.for_each_occurrence(|found| {
        let used = found.symbol.filter(|_| found.usage != Usage::Declared);
        if let Some(register) = used.filter(|symbol| symbol.is_register()) {
            let known = highest.entry(register.range().unwrap_or(register)).or_insert(0);
            *known = register.member().unwrap_or(0).max(*known);
        }
    });
    highest
}
