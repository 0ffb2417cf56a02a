//! Which functions and variables name which others: the one walk behind the call graph, `extract` and `strip`.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered};
use ptx_core::{
    DirectiveKind, DirectiveValue, Flow, Function, Initializer, InstructionSet, Item, Module, Name,
    Names, Resolution, Statement, Symbol, SymbolKind, VariableDeclaration, VendorDirective,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// How one symbol names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    /// A call goes to this function, or to one of this list or table.
    Calls,
    /// A call goes through a register, and this is its prototype.
    CallsThrough,
    /// A list holds it, or an alias stands for it.
    Lists,
    /// An instruction or an initialiser takes its value or its address.
    Names,
    /// A body declares it.
    Declares,
}

/// A graph of a module's functions, variables and lists of functions, in the order of their declarations.
#[derive(Debug, Default)]
pub(crate) struct References<'r> {
    pub(crate) graph: DiGraph<Symbol<'r>, Use>,
    pub(crate) nodes: FxHashMap<Symbol<'r>, NodeIndex>,
    /// What a vendor's directives at module scope name.
    pub(crate) pinned: FxHashSet<Symbol<'r>>,
    /// For each range such as `%r<4>` and each other register in use, the highest number used.
    pub(crate) registers: FxHashMap<Symbol<'r>, u32>,
    edges: FxHashSet<(NodeIndex, NodeIndex, Use)>,
}

impl<'r> References<'r> {
    pub(crate) fn new<I: InstructionSet>(
        module: &'r Module<I>,
        resolution: &'r Resolution<'_, I>,
    ) -> Self {
        let (mut references, globals) = (Self::default(), resolution.module_scope());
        for symbol in resolution.symbols().filter(|symbol| is_node(*symbol)) {
            references.nodes.insert(symbol, references.graph.add_node(symbol));
        }
        for item in &module.items {
            match item {
                Item::Function(function) => references.function(function, resolution),
                Item::Variables(declaration) => references.variables(declaration, globals, None),
                Item::Alias(alias) => references.add(
                    globals.lookup(&alias.alias),
                    globals.lookup(&alias.aliasee),
                    Use::Lists,
                ),
                Item::Vendor(directive) => references
                    .pinned
                    .extend(named_by(directive).filter_map(|name| globals.lookup(name))),
                _ => {}
            }
        }
        references
    }

    /// All that these symbols reach, through the uses that `follows` accepts. A range stands for its members.
    pub(crate) fn reach(
        &self,
        roots: impl IntoIterator<Item = Symbol<'r>>,
        follows: impl Fn(Use) -> bool,
    ) -> FxHashSet<Symbol<'r>> {
        let graph = EdgeFiltered::from_fn(&self.graph, |edge| follows(*edge.weight()));
        let mut search = Dfs::empty(&graph);
        search.stack.extend(roots.into_iter().filter_map(|root| self.node(root)));
        std::iter::from_fn(|| search.next(&graph)).map(|node| self.graph[node]).collect()
    }

    /// Whether anything names it, or it is an alias.
    pub(crate) fn is_used(&self, symbol: Symbol<'r>) -> bool {
        let has_edges = |node| self.graph.neighbors_undirected(node).next().is_some();
        self.node(symbol).is_some_and(has_edges) || self.pinned.contains(&symbol)
    }

    pub(crate) fn node(&self, symbol: Symbol<'r>) -> Option<NodeIndex> {
        self.nodes.get(&symbol.range().unwrap_or(symbol)).copied()
    }

    fn add(&mut self, user: Option<Symbol<'r>>, used: Option<Symbol<'r>>, how: Use) {
        let Some((user, used)) = user.zip(used) else { return };
        if used.is_register() && how != Use::Declares {
            let highest = self.registers.entry(used.range().unwrap_or(used)).or_default();
            *highest = used.member().unwrap_or(0).max(*highest);
        }
        if is_node(used)
            && let Some((user, used)) = self.node(user).zip(self.node(used))
            && self.edges.insert((user, used, how))
        {
            self.graph.add_edge(user, used, how);
        }
    }

    fn function<I: InstructionSet>(
        &mut self,
        function: &'r Function<I>,
        resolution: &'r Resolution<'_, I>,
    ) {
        let globals = resolution.module_scope();
        let owner = globals.lookup(&function.name);
        for directive in &function.directives {
            if let DirectiveKind::Vendor(directive) = &directive.kind {
                named_by(directive)
                    .for_each(|name| self.add(owner, globals.lookup(name), Use::Names));
            }
        }
        for (statement, names) in resolution.statements(function) {
            match statement {
                Statement::Instruction(instruction) => {
                    let is_call = instruction.flow() == Flow::Call;
                    instruction.guard.iter().for_each(|guard| {
                        self.add(owner, names.lookup(&guard.predicate), Use::Names)
                    });
                    for operand in instruction.operands() {
                        for symbol in operand.names().filter_map(|name| names.lookup(name)) {
                            let how = match symbol.kind() {
                                _ if !is_call || operand.as_name().is_none() => Use::Names,
                                SymbolKind::CallPrototype => Use::CallsThrough,
                                _ => Use::Calls,
                            };
                            self.add(owner, Some(symbol), how);
                        }
                    }
                }
                Statement::Variables(declaration) => self.variables(declaration, names, owner),
                Statement::CallTargets(list) => {
                    let label = names.lookup(&list.label);
                    self.add(owner, label, Use::Names);
                    list.targets
                        .iter()
                        .for_each(|target| self.add(label, names.lookup(&target.name), Use::Lists));
                }
                Statement::Prototype(prototype) => {
                    self.add(owner, globals.lookup(&prototype.name), Use::Declares)
                }
                Statement::Alias(alias) => {
                    self.add(owner, names.lookup(&alias.alias), Use::Declares);
                    self.add(names.lookup(&alias.alias), names.lookup(&alias.aliasee), Use::Lists);
                }
                Statement::Vendor(directive) => named_by(directive)
                    .for_each(|name| self.add(owner, names.lookup(name), Use::Names)),
                _ => {}
            }
        }
    }

    fn variables(
        &mut self,
        declaration: &VariableDeclaration,
        names: Names<'r>,
        owner: Option<Symbol<'r>>,
    ) {
        for variable in &declaration.variables {
            let Some(initializer) = &variable.initializer else { continue };
            let symbol = names.lookup(&variable.name);
            self.add(owner, symbol, Use::Declares);
            each_address(initializer, &mut |name| self.add(symbol, names.lookup(name), Use::Names));
        }
    }
}

fn is_node(symbol: Symbol<'_>) -> bool {
    match symbol.kind() {
        SymbolKind::Register => symbol.is_module_scope(),
        SymbolKind::Variable | SymbolKind::Function | SymbolKind::Kernel => true,
        SymbolKind::CallTargets | SymbolKind::CallPrototype => true,
        _ => false,
    }
}

pub(crate) fn named_by(directive: &VendorDirective) -> impl Iterator<Item = &Name> {
    directive.values.iter().filter_map(|value| match value {
        DirectiveValue::Name(name) => Some(name),
        _ => None,
    })
}

/// Visits the name of each function or variable whose address an initialiser holds.
pub(crate) fn each_address<'a>(initializer: &'a Initializer, visit: &mut dyn FnMut(&'a Name)) {
    match initializer {
        Initializer::Address(address) => visit(&address.name),
        Initializer::Masked(masked) => each_address(&masked.value, visit),
        Initializer::List(list) => {
            list.elements.symbolic().iter().for_each(|each| each_address(each, visit))
        }
        _ => {}
    }
}
