//! Dominators and post-dominators, by the algorithm of Lengauer and Tarjan.
//!
//! petgraph has only the iterative algorithm, which is quadratic when many blocks branch to one.

use std::ops::Range;

use super::edges::{Edges, Search};
use super::graph::{Graph, Shape};
use super::ids::BlockId;

/// Which blocks lie on every path from the entry to a block, or from it to the exit.
#[derive(Debug)]
pub struct Dominators {
    immediate: Vec<Option<BlockId>>,
    children: Edges,
    /// For each block, the numbers of those that it dominates, its own first. Empty outside the tree.
    subtree: Vec<Range<usize>>,
}

impl Dominators {
    /// The dominators. A block that the entry cannot reach has none, and dominates none.
    pub fn new<I>(graph: &Graph<'_, I>) -> Self {
        Self::from_root(Shape::ENTRY, &graph.shape.successors, &graph.shape.predecessors)
    }

    /// The post-dominators. A block that cannot reach the exit has none, and post-dominates none.
    pub fn post<I>(graph: &Graph<'_, I>) -> Self {
        Self::from_root(graph.exit(), &graph.shape.predecessors, &graph.shape.successors)
    }

    /// The nearest other block that dominates this one.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.immediate[block.index()]
    }

    /// The blocks that this one dominates immediately.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        self.children.of(block.index())
    }

    /// Whether `dominator` dominates `block`, in constant time. A block in the tree dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let own = &self.subtree[block.index()];
        !own.is_empty() && self.subtree[dominator.index()].contains(&own.start)
    }

    fn from_root(root: BlockId, forwards: &Edges, backwards: &Edges) -> Self {
        let search = Search::new(forwards, root);
        let mut immediate = vec![None; forwards.len()];
        let mut children = Vec::new();
        for (block, dominator) in search.preorder.iter().zip(by_number(&search, backwards)).skip(1)
        {
            immediate[block.index()] = Some(search.preorder[dominator]);
            children.push((search.preorder[dominator].index(), *block));
        }
        let children = Edges::grouped(forwards.len(), children);
        let tree = Search::new(&children, root);
        let subtree =
            tree.number.iter().map(|number| number.map_or(0..0, |number| number..tree.end[number]));
        Self { immediate, subtree: subtree.collect(), children }
    }
}

/// The immediate dominator of each block, with both given by their numbers in the search.
fn by_number(search: &Search, backwards: &Edges) -> Vec<usize> {
    let count = search.preorder.len();
    let mut forest = Forest {
        semi: (0..count).collect(),
        least: (0..count).collect(),
        ancestor: search.parent.clone(),
        path: Vec::new(),
    };
    // Each block waits for its semidominator to be reached.
    let (mut dominator, mut waiting) = (vec![0; count], vec![Vec::new(); count]);
    for block in (0..count).rev() {
        for below in std::mem::take(&mut waiting[block]) {
            let least = forest.least_above(below, block);
            dominator[below] = if forest.semi[least] < block { least } else { block };
        }
        if block > 0 {
            let before = backwards.of(search.preorder[block].index());
            for from in before.iter().filter_map(|from| search.number[from.index()]) {
                let least = forest.least_above(from, block);
                forest.semi[block] = forest.semi[block].min(forest.semi[least]);
            }
            waiting[forest.semi[block]].push(block);
        }
    }
    for block in 1..count {
        if dominator[block] != forest.semi[block] {
            dominator[block] = dominator[dominator[block]];
        }
    }
    dominator
}

struct Forest {
    /// The semidominators.
    semi: Vec<usize>,
    /// The block with the least semidominator, from each block up to its `ancestor`.
    least: Vec<usize>,
    ancestor: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// Of `block` and its ancestors with numbers above `limit`, the one with the least semidominator.
    fn least_above(&mut self, block: usize, limit: usize) -> usize {
        let mut top = block;
        while self.ancestor[top] > limit {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.least[top]] < self.semi[self.least[below]] {
                self.least[below] = self.least[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.least[block]
    }
}
