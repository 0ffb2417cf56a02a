//! The call graph.

use std::collections::HashMap;

use petgraph::Direction;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use ptx_core::{InstructionSet, Reference, Resolution, Symbol, SymbolKind, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

/// Which functions of a module can call which.
///
/// A call with a list or a table of targets can reach those. One with only a prototype can reach any function
/// whose address the module takes. An alias calls the function that it stands for.
///
/// ```
/// let module = ptx_instructions::parse(".version 8.0 .target sm_80 .func f() { call f; } .entry k() { call f; }")?;
/// let resolution = module.resolve();
/// let calls = ptx_passes::CallGraph::new(&resolution);
/// let [f, k] = ["f", "k"].map(|name| resolution.module_scope().lookup(name).unwrap());
/// assert_eq!((calls.callees(k), calls.callers(f)), (vec![f], vec![f, k]));
/// assert!(calls.is_recursive(f) && !calls.is_recursive(k));
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct CallGraph<'r> {
    /// In the order of declaration, and `None` for "any function". Lists and tables stay, so that the edges are linear.
    calls: DiGraph<Option<Symbol<'r>>, ()>,
    nodes: FxHashMap<Symbol<'r>, NodeIndex>,
    groups: Vec<Vec<Symbol<'r>>>,
    recursive: FxHashSet<Symbol<'r>>,
}

impl<'r> CallGraph<'r> {
    /// The graph of the module that was resolved.
    pub fn new<I: InstructionSet>(resolution: &'r Resolution<'_, I>) -> Self {
        let mut calls = DiGraph::new();
        let can_lead_on = |symbol: &Symbol<'_>| {
            use SymbolKind::*;
            matches!(symbol.kind(), Function | Kernel | Variable | CallTargets)
        };
        let symbols = resolution.symbols().filter(can_lead_on);
        let nodes: FxHashMap<_, _> =
            symbols.map(|symbol| (symbol, calls.add_node(Some(symbol)))).collect();
        let any = calls.add_node(None);
        for Reference { user, used, usage, .. } in resolution.references().iter() {
            let is_table = user.is_some_and(|user| user.kind() == SymbolKind::Variable);
            let (from, to) = (user.and_then(|user| nodes.get(&user)), nodes.get(&used));
            let edges = match (usage, used.kind()) {
                (Usage::Called, SymbolKind::CallPrototype) => [from.zip(Some(&any)), None],
                (Usage::Called | Usage::Listed, _) => [from.zip(to), None],
                (Usage::Used, SymbolKind::Function) => {
                    [Some(&any).zip(to), from.zip(to).filter(|_| is_table)]
                }
                _ => continue,
            };
            calls.extend_with_edges(edges.into_iter().flatten().map(|(from, to)| (*from, *to)));
        }
        let mut this = Self { calls, nodes, groups: Vec::new(), recursive: FxHashSet::default() };
        for mut nodes in kosaraju_scc(&this.calls) {
            nodes.sort_unstable();
            let group: Vec<_> = nodes.iter().filter_map(|node| this.function(*node)).collect();
            if nodes.len() > 1 || this.calls.contains_edge(nodes[0], nodes[0]) {
                this.recursive.extend(&group);
            }
            this.groups.extend((!group.is_empty()).then_some(group));
        }
        this
    }

    /// The functions that this one can call directly, in the order of their declarations.
    pub fn callees(&self, function: Symbol<'r>) -> Vec<Symbol<'r>> {
        self.neighbours(function, Outgoing)
    }

    /// The kernels and functions that can call this one directly, in the order of their declarations.
    pub fn callers(&self, function: Symbol<'r>) -> Vec<Symbol<'r>> {
        self.neighbours(function, Incoming)
    }

    /// Whether it can call itself, directly or through others.
    pub fn is_recursive(&self, function: Symbol<'r>) -> bool {
        self.recursive.contains(&function)
    }

    /// Every kernel and function, callees before their callers. Those that can call each other form one group.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = &[Symbol<'r>]> {
        self.groups.iter().map(Vec::as_slice)
    }

    /// For each kernel and function, the largest sum of weights along a chain of calls that starts with it, such as
    /// the depth of its stack. One that can reach a recursion with a weight in it has no largest, and is left out.
    pub fn heaviest_chains(&self, weight: impl Fn(Symbol<'r>) -> u64) -> HashMap<Symbol<'r>, u64> {
        let mut sums = vec![Some(0); self.calls.node_count()];
        // Callees come first.
        for group in kosaraju_scc(&self.calls) {
            let own = group.iter().filter_map(|node| self.function(*node)).map(&weight).max();
            let is_cycle = group.len() > 1 || self.calls.contains_edge(group[0], group[0]);
            let mut callees = group.iter().flat_map(|node| self.calls.neighbors(*node));
            let below =
                callees.try_fold(0_u64, |most, callee| Some(most.max(sums[callee.index()]?)));
            let sum = match own.unwrap_or(0) {
                1.. if is_cycle => None,
                own => below.map(|below| below.saturating_add(own)),
            };
            group.iter().for_each(|node| sums[node.index()] = sum);
        }
        let nodes = self.calls.node_indices();
        nodes.filter_map(|node| Some((self.function(node)?, sums[node.index()]?))).collect()
    }

    fn function(&self, node: NodeIndex) -> Option<Symbol<'r>> {
        let symbol = self.calls[node]?;
        matches!(symbol.kind(), SymbolKind::Function | SymbolKind::Kernel).then_some(symbol)
    }

    fn neighbours(&self, function: Symbol<'r>, direction: Direction) -> Vec<Symbol<'r>> {
        let Some(&own) = self.nodes.get(&function) else { return Vec::new() };
        let near = |node| self.calls.neighbors_directed(node, direction);
        let (mut found, mut between): (Vec<_>, Vec<_>) =
            near(own).partition(|node| self.function(*node).is_some());
        between.sort_unstable();
        between.dedup();
        found.extend(between.into_iter().flat_map(near));
        found.sort_unstable();
        found.dedup();
        found.into_iter().filter_map(|node| self.function(node)).collect()
    }
}
