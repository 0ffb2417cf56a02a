//! Loops and their nesting, as Havlak defines them, found in nearly linear time.

use petgraph::unionfind::UnionFind;

use super::dominators::Dominators;
use super::edges::{Lists, Search};
use super::graph::{Graph, Shape};
use super::ids::{BlockId, LoopId};

/// The loops of a function.
///
/// An outermost loop is a largest set of blocks that can all reach each other. Its header is the one that a
/// depth-first search reaches first, and the loops in it are those that remain without the header. So the loops
/// are the natural ones, unless some can be entered at several blocks.
#[derive(Debug)]
pub struct Loops {
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    /// The blocks of all loops, in an order in which those of each loop stand together.
    order: Vec<BlockId>,
    /// Where each block stands in that.
    position: Vec<Option<usize>>,
}

#[derive(Debug)]
struct Loop {
    header: BlockId,
    parent: Option<LoopId>,
    depth: u32,
    /// How many blocks it has.
    size: usize,
    is_reducible: bool,
}

impl Loops {
    /// The loops among the blocks that the entry can reach. `dominators` is [`Dominators::new`] of the graph.
    pub fn new<I>(graph: &Graph<'_, I>, dominators: &Dominators) -> Self {
        Self::of(&graph.shape, dominators)
    }

    /// Every loop, the inner before the outer.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        (0..self.loops.len()).map(LoopId::new)
    }

    /// The smallest loop that holds this block.
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block.index()]
    }

    /// The block at which the loop starts.
    pub fn header(&self, id: LoopId) -> BlockId {
        self.loops[id.index()].header
    }

    /// The loop directly around this one.
    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id.index()].parent
    }

    /// 1 for an outermost loop.
    pub fn depth(&self, id: LoopId) -> u32 {
        self.loops[id.index()].depth
    }

    /// Whether the loop is entered only at its header.
    pub fn is_reducible(&self, id: LoopId) -> bool {
        self.loops[id.index()].is_reducible
    }

    /// Its blocks, with those of inner loops. The header comes first.
    pub fn blocks(&self, id: LoopId) -> &[BlockId] {
        &self.order[self.range(id)]
    }

    /// Whether the block is among those, in constant time.
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.position[block.index()].is_some_and(|position| self.range(id).contains(&position))
    }

    fn range(&self, id: LoopId) -> std::ops::Range<usize> {
        let Loop { header, size, .. } = self.loops[id.index()];
        let start = self.position[header.index()].unwrap_or_default();
        start..start + size
    }

    fn of(shape: &Shape, dominators: &Dominators) -> Self {
        let search = Search::new(&shape.successors, Shape::ENTRY);
        let (mut loops, mut innermost) =
            (Vec::<Loop>::new(), vec![None::<LoopId>; shape.blocks().len()]);
        // A tree with each block under the header of the smallest other loop around it, or else under the entry.
        let mut above = vec![Shape::ENTRY; innermost.len()];
        collapse(shape, &search, |header, latches, body| {
            let (id, mut size) = (LoopId::new(loops.len()), 1);
            for block in body {
                above[block.index()] = header;
                size += match innermost[block.index()] {
                    Some(inner) => {
                        loops[inner.index()].parent = Some(id);
                        loops[inner.index()].size
                    }
                    None => 1,
                };
                innermost[block.index()].get_or_insert(id);
            }
            innermost[header.index()] = Some(id);
            let is_reducible = latches.iter().all(|latch| dominators.dominates(header, *latch));
            loops.push(Loop { header, parent: None, depth: 1, size, is_reducible });
        });
        for id in (0..loops.len()).rev() {
            loops[id].depth += loops[id].parent.map_or(0, |parent| loops[parent.index()].depth);
        }
        let in_loops = shape.blocks().filter(|block| innermost[block.index()].is_some());
        let members = in_loops.map(|block| (above[block.index()].index(), block)).collect();
        let tree = Search::new(&Lists::grouped(innermost.len(), members), Shape::ENTRY);
        Self { loops, innermost, order: tree.preorder, position: tree.number }
    }
}

/// Gives `found` each header, the inner first, with the blocks that jump back to it and the other blocks of its
/// loop. Of an inner loop only the header is among those.
fn collapse(
    shape: &Shape,
    search: &Search,
    mut found: impl FnMut(BlockId, &[BlockId], &[BlockId]),
) {
    let count = search.preorder.len();
    // An edge matters only to loops around both its ends, so it waits for their nearest common ancestor.
    let (mut back, mut waiting, mut path) = (Vec::new(), Vec::new(), Vec::<usize>::new());
    for (from, block) in search.preorder.iter().enumerate() {
        path.truncate(path.partition_point(|above| search.encloses(*above, from)));
        path.push(from);
        let successors = shape.successors.of(block.index()).iter();
        for to in successors.filter_map(|to| search.number[to.index()]) {
            if search.encloses(to, from) {
                back.push((to, from));
            } else {
                let common = path.partition_point(|above| search.encloses(*above, to));
                waiting.push((path[common - 1], (from, to)));
            }
        }
    }
    let (back, waiting) = (Lists::grouped(count, back), Lists::grouped(count, waiting));

    // Each set is a loop found so far, and stands for its header.
    let mut sets = UnionFind::<usize>::new(count);
    let mut header_of: Vec<_> = (0..count).collect();
    let mut entering = vec![Vec::new(); count];
    for header in (0..count).rev() {
        for &(from, to) in waiting.of(header) {
            entering[header_of[sets.find_mut(to)]].push(from);
        }
        let (mut pending, mut body) = (back.of(header).to_vec(), Vec::new());
        let latches: Vec<_> = pending.iter().map(|latch| search.preorder[*latch]).collect();
        while let Some(next) = pending.pop() {
            let member = header_of[sets.find_mut(next)];
            if sets.union(header, member) {
                header_of[sets.find_mut(header)] = header;
                body.push(search.preorder[member]);
                pending.append(&mut entering[member]);
            }
        }
        if !latches.is_empty() {
            found(search.preorder[header], &latches, &body);
        }
    }
}
