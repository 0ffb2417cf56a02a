//! The order of the linked module, in which every name is declared before its use: prototypes, variables, the rest.

use std::collections::BTreeSet;

use ptx_core::tree::Qualifier;
use ptx_core::{
    DirectiveKind, Function, InstructionSet, Item, Linkage, Module, Name, VariableDeclaration,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::Winner;
use crate::declarations::as_item;

/// Moves the prototypes and aliases in bodies to module scope, where their names belong.
pub(super) fn hoist<I: Clone>(module: &mut Module<I>) {
    for mut item in std::mem::take(&mut module.items) {
        if let Item::Function(function) = &mut item {
            function.replace_statements(|statement| {
                module.items.push(as_item(statement)?);
                Some([])
            });
        }
        module.items.push(item);
    }
}

/// ptxas gives an alias the linkage of the function that it stands for, whatever its own prototype says.
pub(super) fn settle_aliases<I: InstructionSet>(module: &mut Module<I>) {
    let resolution = module.resolve();
    let aliases = module.items.iter().filter_map(|item| match item {
        Item::Alias(alias) => {
            Some((alias.alias.clone(), resolution.module_scope().lookup(&alias.aliasee)?.linkage()))
        }
        _ => None,
    });
    let linkages: FxHashMap<_, _> = aliases.collect();
    for function in module.functions_mut() {
        function.linkage = linkages.get(&function.name).copied().unwrap_or(function.linkage);
    }
}

/// The items after the header. `first` is the module whose sections come before the others'.
pub(super) fn arrange<I>(
    modules: Vec<Module<I>>,
    shared: &FxHashMap<Name, Winner>,
    first: usize,
) -> Vec<Item<I>> {
    let (mut announced, mut variables) = (FxHashSet::default(), Vec::new());
    let (mut code, mut sections) = (Vec::new(), Vec::new());
    for (input, module) in modules.into_iter().enumerate() {
        let loses = |name: &Name| shared.get(name).is_some_and(|winner| winner.input != input);
        for item in module.items {
            match item {
                Item::Version(_) | Item::Target(_) | Item::AddressSize(_) => {}
                Item::Function(function) if loses(&function.name) => {
                    _ = announced.insert(function.name)
                }
                Item::Alias(alias) if loses(&alias.alias) => {}
                Item::Variables(mut declaration) => {
                    let declared = std::mem::take(&mut declaration.variables);
                    for variable in declared.into_iter().filter(|each| !loses(&each.name)) {
                        let mut own = VariableDeclaration::clone(&declaration);
                        own.variables.push(variable);
                        variables.push(own);
                    }
                }
                Item::Section(_) | Item::Dwarf(_) => sections.push((input != first, item)),
                item => code.push(item),
            }
        }
    }
    sections.sort_by_key(|(is_later, _)| *is_later);
    announced.extend(variables.iter().flat_map(named_in));

    // A function that its own module announces keeps that prototype, since the definition may lack the linkage.
    let (mut prototypes, mut declared) = (Vec::new(), FxHashSet::default());
    code.retain(|item| {
        let Item::Function(function) = item else { return true };
        if (function.body.is_none() || announced.contains(&function.name))
            && declared.insert(function.name.clone())
        {
            prototypes.push(Item::from(prototype(function)));
        }
        function.body.is_some()
    });
    let variables = in_order_of_use(variables, shared).into_iter().map(Item::from);
    let sections = sections.into_iter().map(|(_, item)| item);
    prototypes.into_iter().chain(variables).chain(code).chain(sections).collect()
}

fn prototype<I>(function: &Function<I>) -> Function<I> {
    let mut prototype = Function::func(function.name.clone());
    (prototype.linkage, prototype.kind, prototype.body) = (function.linkage, function.kind, None);
    (prototype.returns, prototype.params) = (function.returns.clone(), function.params.clone());
    prototype.attributes = function.attributes.clone();
    let is_of_type = |kind: &DirectiveKind| {
        use DirectiveKind::{AbiPreserve, AbiPreserveControl, NoReturn};
        matches!(kind, NoReturn | AbiPreserve(_) | AbiPreserveControl(_))
    };
    prototype.directives =
        function.directives.iter().filter(|each| is_of_type(&each.kind)).cloned().collect();
    prototype
}

/// Each declaration has one variable. They keep their order, except that one comes before the initialisers that
/// name it. A circle passes through a variable with a linkage, which is announced as `.extern` first.
fn in_order_of_use(
    mut declarations: Vec<VariableDeclaration>,
    shared: &FxHashMap<Name, Winner>,
) -> Vec<VariableDeclaration> {
    // Of a module's own `.extern` declaration and its definition, the definition stays.
    let mut positions = FxHashMap::default();
    for (position, each) in declarations.iter_mut().enumerate() {
        let name = &each.variables[0].name;
        let own_align = each.storage.align().unwrap_or(1).max(element_size(each));
        if let Some(winner) = shared.get(name).filter(|winner| winner.align > own_align) {
            each.storage.leading.retain(|qualifier| !matches!(qualifier, Qualifier::Align(_)));
            each.storage.qualifiers.retain(|qualifier| !matches!(qualifier, Qualifier::Align(_)));
            each.storage.qualifiers.push(Qualifier::align(winner.align));
        }
        let known =
            positions.entry((name.clone(), each.variables[0].count.is_some())).or_insert(position);
        if each.linkage != Some(Linkage::Extern) {
            *known = position;
        }
    }
    let mut kept: Vec<usize> = positions.values().copied().collect();
    kept.sort_unstable();
    let (mut users, mut missing) =
        (vec![Vec::new(); declarations.len()], vec![0; declarations.len()]);
    for &user in &kept {
        for name in named_in(&declarations[user]) {
            if let Some(&used) = positions.get(&(name, false)).filter(|used| **used != user) {
                users[used].push(user);
                missing[user] += 1;
            }
        }
    }

    let mut ready: BTreeSet<usize> =
        kept.iter().copied().filter(|each| missing[*each] == 0).collect();
    let mut linked = kept.iter().copied().filter(|each| declarations[*each].linkage.is_some());
    let mut ordered = Vec::new();
    loop {
        let declared = if let Some(next) = ready.pop_first() {
            ordered.push(declarations[next].clone());
            next
        } else if let Some(awaited) = linked.find(|each| !users[*each].is_empty()) {
            ordered.push(announcement(&declarations[awaited]));
            awaited
        } else {
            return ordered;
        };
        for user in std::mem::take(&mut users[declared]) {
            missing[user] -= 1;
            if missing[user] == 0 {
                ready.insert(user);
            }
        }
    }
}

/// The names in the initialiser of its one variable.
fn named_in(declaration: &VariableDeclaration) -> impl Iterator<Item = Name> {
    declaration.variables[0].initializer.iter().flat_map(|initializer| initializer.names())
}

fn element_size(declaration: &VariableDeclaration) -> u32 {
    declaration.storage.ty.like().bits() / 8
        * declaration.storage.vector.map_or(1, |vector| vector.elements())
}

fn announcement(definition: &VariableDeclaration) -> VariableDeclaration {
    let mut declaration = definition.clone();
    declaration.linkage = Some(Linkage::Extern);
    declaration.variables[0].initializer = None;
    declaration
}
