//! The shared memory that a kernel can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::declaration::{Flow, Node};
use crate::isa::Space;
use crate::query::InstructionSet;
use crate::resolve::{Names, Resolution, Symbol, SymbolKind, initializer_names, node_names};
use crate::tree::{Alias, Extent, Function, Item, Statement, VariableDeclaration, align_up};

/// Which functions and shared variables each function may bring in.
pub(super) struct References<'r> {
    module: Names<'r>,
    of: FxHashMap<Symbol<'r>, FxHashSet<Symbol<'r>>>,
    /// The functions that call through a register, which may reach any function whose address is taken.
    indirect: FxHashSet<Symbol<'r>>,
    address_taken: FxHashSet<Symbol<'r>>,
}

impl<'r> References<'r> {
    pub(super) fn new<I: InstructionSet>(resolution: &'r Resolution<'_, I>) -> Self {
        let (of, indirect, address_taken) = Default::default();
        let mut references =
            Self { module: resolution.module_scope(), of, indirect, address_taken };
        for (item, names) in resolution.items() {
            match item {
                Item::Function(function) => references.function(function, resolution),
                Item::Variables(declaration) => references.variables(declaration, names, None),
                Item::Alias(alias) => references.alias(alias),
                _ => {}
            }
        }
        references
    }

    fn function<I: InstructionSet>(
        &mut self,
        function: &'r Function<I>,
        resolution: &'r Resolution<'_, I>,
    ) {
        let Some(owner) = self.module.lookup(&function.name) else { return };
        for (statement, names) in resolution.statements(function) {
            match statement {
                Statement::Instruction(guarded) => {
                    let node = guarded.instruction.__node();
                    let is_call = matches!(node, Node::Declared(node) if node.declaration().flow == Flow::Call);
                    node_names(node, &mut |name| {
                        names
                            .lookup(name)
                            .into_iter()
                            .for_each(|symbol| self.used(owner, symbol, is_call));
                    });
                }
                Statement::Variables(declaration) => {
                    self.variables(declaration, names, Some(owner))
                }
                Statement::Alias(alias) => self.alias(alias),
                _ => {}
            }
        }
    }

    fn used(&mut self, owner: Symbol<'r>, symbol: Symbol<'r>, is_call: bool) {
        match symbol.kind() {
            SymbolKind::Function if is_call => self.add(owner, symbol),
            SymbolKind::Function => {
                self.address_taken.insert(symbol);
            }
            SymbolKind::Variable if symbol.space() == Some(Space::Shared) => {
                self.add(owner, symbol)
            }
            SymbolKind::CallTargets => {
                let (module, targets) =
                    (self.module, symbol.targets().into_iter().flat_map(|list| &list.targets));
                targets
                    .filter_map(|target| module.lookup(&target.name))
                    .for_each(|target| self.add(owner, target));
            }
            SymbolKind::CallPrototype => {
                self.indirect.insert(owner);
            }
            // A table of functions.
            SymbolKind::Variable if is_call && symbol.space() != Some(Space::Param) => {
                self.indirect.insert(owner);
            }
            _ => {}
        }
    }

    /// ptxas allocates a function's own shared variables even if nothing uses them.
    fn variables(
        &mut self,
        declaration: &'r VariableDeclaration,
        names: Names<'r>,
        owner: Option<Symbol<'r>>,
    ) {
        for variable in &declaration.variables {
            if let Some(initializer) = &variable.initializer {
                initializer_names(initializer, &mut |name| {
                    self.address_taken.extend(
                        names.lookup(name).filter(|each| each.kind() == SymbolKind::Function),
                    );
                });
            }
            if let Some(owner) = owner
                .filter(|_| declaration.storage.space == Space::Shared && variable.count.is_none())
            {
                names.lookup(&variable.name).into_iter().for_each(|symbol| self.add(owner, symbol));
            }
        }
    }

    fn alias(&mut self, alias: &Alias) {
        if let (Some(alias), Some(aliasee)) =
            (self.module.lookup(&alias.alias), self.module.lookup(&alias.aliasee))
        {
            self.add(alias, aliasee);
        }
    }

    fn add(&mut self, owner: Symbol<'r>, symbol: Symbol<'r>) {
        self.of.entry(owner).or_default().insert(symbol);
    }

    /// The static bytes, laid out in order of declaration, and whether there is dynamic shared memory.
    pub(super) fn shared_memory(&self, kernel: &str) -> (u64, bool) {
        let mut pending = Vec::from_iter(self.module.lookup(kernel));
        let (mut reached, mut calls_indirectly) = (FxHashSet::default(), false);
        while let Some(symbol) = pending.pop() {
            if reached.insert(symbol) {
                pending.extend(self.of.get(&symbol).into_iter().flatten());
                if self.indirect.contains(&symbol)
                    && !std::mem::replace(&mut calls_indirectly, true)
                {
                    pending.extend(&self.address_taken);
                }
            }
        }
        let mut variables: Vec<_> =
            reached.into_iter().filter_map(|symbol| Some((symbol, symbol.extent()?))).collect();
        crate::order::sort_by(&mut variables, |(symbol, _)| {
            (std::ptr::from_ref(symbol.entry).addr(), symbol.member().unwrap_or(0) as usize)
        });
        let (dynamic, fixed): (Vec<Extent>, Vec<Extent>) =
            variables.into_iter().map(|(_, extent)| extent).partition(|extent| extent.is_unsized());
        let end = fixed
            .iter()
            .fold(0, |end, extent| align_up(end, extent.align).saturating_add(extent.size()));
        // Dynamic shared memory starts where the static ends, so that end is padded to its alignment.
        let padded = dynamic.iter().fold(end, |end, extent| align_up(end, extent.align.max(16)));
        (padded, !dynamic.is_empty())
    }
}
